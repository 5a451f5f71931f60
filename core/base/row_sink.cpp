#include "core/base/row_sink.h"

#include <algorithm>
#include <vector>

#include "core/base/workers.h"

namespace hashcut {

void give_in_order(unsigned workers, size_t count, const std::function<void(unsigned worker, size_t task)>& open,
                   const std::function<std::optional<AnyRows>(unsigned worker)>& next, RowSink& sink) {
  std::vector<size_t> tasks(workers);
  std::vector<std::optional<AnyRows>> refused(workers);
  size_t next_task = 0;
  const auto claim = [&](unsigned worker) { return (tasks[worker] = next_task++) < count; };
  const auto prepare = [&](unsigned worker) {
    open(worker, tasks[worker]);
    std::optional<AnyRows> rows = next(worker);
    while (rows && sink.take_early(worker, *rows)) rows = next(worker);
    refused[worker] = rows;
  };
  const auto complete = [&](unsigned worker) {
    for (std::optional<AnyRows> rows = refused[worker]; rows; rows = next(worker)) sink.take(worker, *rows);
    sink.end_turn(worker);
  };
  run_in_order(static_cast<unsigned>(std::min<size_t>(workers, count)), {claim, prepare, complete});
}

}  // namespace hashcut
