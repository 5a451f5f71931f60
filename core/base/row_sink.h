// How stages are joined: each gives its rows to a RowSink, which may be another stage or the output.
#pragma once

#include <functional>
#include <optional>

#include "core/base/rows.h"

namespace hashcut {

// The calls that name a worker come in parallel; the others come when no worker runs.
class RowSink {
 public:
  virtual ~RowSink() = default;

  virtual void take(unsigned worker, const AnyRows& rows) = 0;
  // No more rows will come. A stage that has held its rows back passes them on, and finishes its own sink.
  virtual void finish() {}

  // A sink that keeps the order of its rows overrides these two; see give_in_order. It takes early rows only if it
  // can hold them back until the worker's turn.
  [[nodiscard]] virtual bool take_early(unsigned worker, const AnyRows& rows) { return take(worker, rows), true; }
  virtual void end_turn(unsigned /*worker*/) {}

  // The rest only saves work.

  // Rows with a lower count are of no more use.
  virtual uint64_t least_count(unsigned /*worker*/) { return 0; }
  // The rows so far are a random sample, about `share` of all.
  virtual void sample_is_in(double /*share*/) {}
  // All further rows are Numbers in key order, and no row so far was a Number.
  virtual void begin_ascending_numbers() {}
};

// Gives the rows of tasks 0 to count - 1 in order, with as much as possible done in parallel. After `open`, `next`
// gives the task's batches, each valid until the next call. They go to `take_early` until that refuses one; the rest
// go to `take` when all earlier tasks are done, and `end_turn` follows.
void give_in_order(unsigned workers, size_t count, const std::function<void(unsigned worker, size_t task)>& open,
                   const std::function<std::optional<AnyRows>(unsigned worker)>& next, RowSink& sink);

}  // namespace hashcut
