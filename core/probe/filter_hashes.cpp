#include "core/probe/filter_hashes.h"

#include "core/base/workers.h"
#include "core/sets/filter_kernels.h"

namespace hashcut {
namespace {

// A counter sticks at 15, so more insertions or removals of one key change nothing.
constexpr uint64_t most_repeats = 16;

// Gives each hash as often as it counts.
template <typename Change>
void repeat(const Rows<Number>& rows, Change change) {
  change(std::span(rows.keys, rows.size));
  for (size_t i = 0; rows.counts != nullptr && i < rows.size; ++i) {
    for (uint64_t done = 1; done < std::min(rows.counts[i], most_repeats); ++done) change(std::span(rows.keys + i, 1));
  }
}

}  // namespace

FilterHashes::FilterHashes(const Runtime& runtime, KeyType type, bool counts)
    : runtime_(runtime),
      type_(type),
      grouping_(runtime, {{.count = counts}}, Grouping::Method::filter_hashes),
      sketches_(runtime.plan.threads) {}

void FilterHashes::add(unsigned worker, const AnyRows& rows) {
  uint64_t room[batch_capacity];
  const auto hashes = std::visit([&](const auto& lane) { return filter_hashes_of(lane, type_, room); }, rows);
  sketches_.get(worker).add(hashes);
  grouping_.take(worker, Rows<Number>(room, columns_of(rows)));
}

void FilterHashes::take(unsigned worker, const KeyBatch& batch) {
  // A filter counts records, whatever their weight.
  batch.for_each_lane([&](const auto& lane) {
    if (lane.size > 0) add(worker, Rows(lane.keys, {lane.size}));
  });
}

void FilterHashes::close() {
  grouping_.finish();
  DistinctSketch all;
  sketches_.for_each([&](const DistinctSketch& sketch) { all.add(sketch); });
  sketches_.clear();
  distinct_ = all.count();
}

void FilterHashes::insert_into(FilterWindow& window) {
  if (window.shape().layout == FilterLayout::classic && runtime_.plan.threads > 1) {
    return apply(window, [&](const Rows<Number>& rows) { insert_beside_others(window, {rows.keys, rows.size}); }, true);
  }
  apply(window, [&](const Rows<Number>& rows) { repeat(rows, [&](auto hashes) { window.insert(hashes); }); });
}

uint64_t FilterHashes::remove_from(FilterWindow& window) {
  uint64_t absent = 0;
  apply(window, [&](const Rows<Number>& rows) {
    uint8_t present[batch_capacity];
    window.contains({rows.keys, rows.size}, present);
    for (size_t i = 0; i < rows.size; ++i) absent += present[i] == 0 ? rows.count(i) : 0;
  });
  apply(window, [&](const Rows<Number>& rows) { repeat(rows, [&](auto hashes) { window.remove(hashes); }); });
  return absent;
}

void FilterHashes::apply(const FilterWindow& window, const std::function<void(const Rows<Number>&)>& take,
                         bool is_atomic) {
  HashCutter<Number>& cutter = grouping_.cutters().numbers;
  // Neighbouring buckets share a block, so the even ones go first and then the odd ones.
  const FilterShape& shape = window.shape();
  const bool disjoint = shape.layout == FilterLayout::blocked && shape.blocks() >= 4 * cutter.buckets().size();
  const auto range = buckets_for(window, cutter.buckets().size());
  PerWorker<BucketReader> readers(runtime_.plan.threads);
  for (const size_t first : {range.first, range.first + 1}) {
    run_tasks(disjoint || is_atomic ? runtime_.plan.threads : 1, (range.second + 1 - first) / 2,
              [&](unsigned worker, size_t task) {
                const size_t index = first + 2 * task;
                readers.get(worker, runtime_).peek(cutter.buckets()[index], [&](std::string_view bytes) {
                  cutter.read(index, bytes, take);
                });
              });
  }
}

}  // namespace hashcut
