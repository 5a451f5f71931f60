#include "core/probe/filter_hashes.h"

namespace hashcut {
namespace {

// A counter sticks at 15, so more insertions or removals of one key change nothing.
constexpr uint64_t most_repeats = 16;

// Gives each hash as often as it counts.
template <typename Change>
void repeat(const Entries<Number>& entries, Change change) {
  change(std::span(entries.keys, entries.size));
  for (size_t i = 0; entries.counts != nullptr && i < entries.size; ++i) {
    for (uint64_t done = 1; done < std::min(entries.counts[i], most_repeats); ++done)
      change(std::span(entries.keys + i, 1));
  }
}

}  // namespace

FilterHashes::FilterHashes(const Runtime& runtime, KeyType type, bool counts)
    : runtime_(runtime),
      type_(type),
      grouping_(runtime, {.counts = counts}, Grouping::Method::filter_hashes),
      sketches_(runtime.plan.threads) {
  grouping_.begin_operand();
}

template <typename Key>
void FilterHashes::add_keys(unsigned worker, const Entries<Key>& entries) {
  if (entries.size == 0) return;
  uint64_t hashes[batch_capacity];
  sketches_.get(worker).add(filter_hashes_of(entries, type_, hashes));
  grouping_.add(worker, Entries<Number>{entries.size, hashes, entries.counts});
}

void FilterHashes::take(unsigned worker, const KeyBatch& batch) {
  // A filter counts records, whatever their weight.
  add_keys(worker, Entries<Number>{batch.numbers.size, batch.numbers.keys});
  add_keys(worker, Entries<Bytes>{batch.texts.size, batch.texts.keys});
}

void FilterHashes::add(unsigned worker, const Entries<Bytes>& entries) { add_keys(worker, entries); }

void FilterHashes::close() {
  grouping_.end_operand();
  DistinctSketch all;
  sketches_.for_each([&](const DistinctSketch& sketch) { all.add(sketch); });
  sketches_.clear();
  distinct_ = all.count();
}

void FilterHashes::insert_into(FilterWindow& window) {
  apply(window, [&](const Entries<Number>& entries) { repeat(entries, [&](auto hashes) { window.insert(hashes); }); });
}

uint64_t FilterHashes::remove_from(FilterWindow& window) {
  uint64_t absent = 0;
  apply(window, [&](const Entries<Number>& entries) {
    uint8_t present[batch_capacity];
    window.contains({entries.keys, entries.size}, present);
    for (size_t i = 0; i < entries.size; ++i) absent += present[i] == 0 ? entries.count(i) : 0;
  });
  apply(window, [&](const Entries<Number>& entries) { repeat(entries, [&](auto hashes) { window.remove(hashes); }); });
  return absent;
}

void FilterHashes::apply(const FilterWindow& window, const std::function<void(const Entries<Number>&)>& take) {
  HashCutter<Number>& cutter = grouping_.numbers();
  // Neighbouring buckets share a block, so the even ones go first and then the odd ones.
  const FilterShape& shape = window.shape();
  const bool disjoint = shape.layout == FilterLayout::blocked && shape.blocks() >= 4 * cutter.buckets().size();
  const auto range = buckets_for(window, cutter.buckets().size());
  PerWorker<BucketReader> readers(runtime_.plan.threads);
  for (const size_t first : {range.first, range.first + 1}) {
    run_tasks(disjoint ? runtime_.plan.threads : 1, (range.second + 1 - first) / 2, [&](unsigned worker, size_t task) {
      const size_t index = first + 2 * task;
      readers.get(worker, runtime_).peek(cutter.buckets()[index], [&](std::string_view bytes) {
        read_entries(bytes, cutter.format(index), take);
      });
    });
  }
}

}  // namespace hashcut
