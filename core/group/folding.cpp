// The part of Grouping that keeps buckets from growing with the length of the input. Now and then the scan pauses,
// and buckets are reduced and written back, largest first, for as long as that makes them much smaller. Input with
// few repeats pays only for the first few, and ever more rarely.
#include <atomic>
#include <numeric>

#include "core/base/workers.h"
#include "core/group/grouping.h"
#include "core/group/reducer_pool.h"
#include "core/group/sort_grouping.h"

namespace hashcut {
namespace {

// `fold(worker, index)` changes `size(index)`, and pays if it divides that by `gain`.
template <typename Size, typename Fold>
void fold_while_it_pays(const Runtime& runtime, unsigned workers, size_t count, uint64_t gain, Size size, Fold fold) {
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater<>(), size);
  std::atomic<bool> pays = true;
  run_tasks(workers, count, [&](unsigned worker, size_t task) {
    const uint64_t before = size(order[task]);
    if (!pays || before == 0) return;
    fold(worker, order[task]);
    ++runtime.monitor.folds;
    if (size(order[task]) > before / gain) pays = false;
  });
}

}  // namespace

bool Grouping::wants_pause() const {
  return sorted_ ? sorted_->wants_pause() : operands_.back().bytes_written() >= next_fold_;
}

void Grouping::pause() {
  if (sorted_) return sorted_->pause();
  Operand& operand = operands_.back();
  const uint64_t before = operand.hashed_bytes() + operand.range_bytes();
  operand.hashed.for_each_lane([&](auto& lane) { fold_hashed(lane); });
  if (operand.ranges) fold_ranges(*operand.ranges);
  const uint64_t after = operand.hashed_bytes() + operand.range_bytes();
  // What has been folded is folded again next time, so it must be a small part of that work.
  plan_fold(after < before * 3 / 4 ? 2 * after : after, after);
}

// Soon enough that input full of repeats never spills, nor reaches the limit on temporary space.
void Grouping::plan_fold(uint64_t growth, uint64_t held) {
  const PageStore& pages = runtime_.pages;
  const uint64_t half_pool = pages.pool_bytes() / 2;
  const uint64_t usual = std::max(growth, half_pool - std::min(half_pool, held));
  next_fold_ = operands_.back().bytes_written() + std::min(usual, std::max(pages.room() / 2, pages.total() / 32));
}

template <typename Key>
void Grouping::fold_hashed(HashCutter<Key>& lane) {
  Buckets& buckets = lane.buckets();
  const RowFormat format = lane.format();
  ReducerPool reducers(runtime_, buckets.longest(), ReducerPool::wanted_by(lane, format.state));
  const auto size = [&](size_t index) { return buckets[index].bytes; };
  fold_while_it_pays(runtime_, reducers.workers(), buckets.size(), 3, size, [&](unsigned worker, size_t index) {
    Buckets folded(runtime_.pages, 1);
    BucketWriter writer(folded, worker);
    lane.with_stored_type([&]<typename Stored>(Stored) {
      const auto write_back = [&](const KeyTable<Stored>& table) {
        table.for_each([&](const Rows<Stored>& rows) { write_rows(writer, format, rows); });
      };
      const BucketInput input{&buckets[index], format};
      reducers.reducer<Stored>(worker).reduce({&input, 1}, {format.state, write_back});
    });
    writer.close();
    buckets.swap(index, folded[0]);
  });
}

void Grouping::fold_ranges(Ranges& ranges) {
  const unsigned workers = runtime_.plan.workers_with(RangeReducer::memory_for(runtime_.plan));
  PerWorker<RangeReducer> reducers(workers);
  const auto size = [&](size_t range) { return ranges.bytes(range); };
  fold_while_it_pays(runtime_, workers, runtime_.plan.range_count(), 2, size, [&](unsigned worker, size_t range) {
    reducers.get(worker, runtime_, query_, worker).fold(ranges, range);
  });
}

}  // namespace hashcut
