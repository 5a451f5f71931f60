#include "core/probe/filter_chain.h"

namespace hashcut {
namespace {

// With fewer, a blocked filter lets most keys through.
constexpr uint64_t least_useful_bits_per_key = 4;

}  // namespace

FilterChain::FilterChain(const Runtime& runtime, KeyType type, size_t filters, const State& state, Grouping& grouping)
    : runtime_(runtime),
      type_(type),
      memory_each_(runtime.plan.resident / filters),
      state_(state),
      grouping_(grouping) {}

void FilterChain::add(std::unique_ptr<FilterHashes> hashes, FilterShape shape) {
  runtime_.monitor.begin_phase("building", 0);
  if (shape.bytes() <= memory_each_) return hashes->insert_into(resident_.emplace_back(shape).window());
  check_filter_fits(runtime_.plan, shape);
  // Each coarse block covers whole blocks of the filter, so it stops no key that they would pass, and the rate is
  // theirs.
  const uint64_t covered = shape.bytes() / memory_each_ + 1, coarse_blocks = (shape.blocks() + covered - 1) / covered;
  const FilterShape coarse = FilterShape::blocked(coarse_blocks);
  if (shape.layout == FilterLayout::blocked && coarse.cells >= least_useful_bits_per_key * hashes->distinct()) {
    hashes->insert_into(resident_.emplace_back(coarse).window());
    shape = FilterShape::blocked(coarse_blocks * covered);
  }
  large_.push_back({std::move(hashes), shape});
  if (!waiting_) open_lookups();
}

void FilterChain::open_lookups() { waiting_ = std::make_unique<PendingLookups<Bytes>>(runtime_, type_, state_); }

void FilterChain::take(unsigned worker, const KeyBatch& batch) {
  batch.for_each_lane([&]<typename Key>(const Rows<Key>& lane) { sift(worker, lane); });
}

template <typename Key>
void FilterChain::sift(unsigned worker, Rows<Key> rows) {
  if (rows.size == 0) return;
  RowBuffer<Key> passed;
  for (const ResidentFilter& filter : resident_) {
    uint8_t answers[batch_capacity];
    filter.contains(rows, type_, answers);
    rows = passed.pick(rows, answers, true);
  }
  next().take(worker, rows);
}

void FilterChain::finish() {
  resident_.clear();
  for (LargeFilter& filter : large_) {
    const auto lookups = std::move(waiting_);
    if (&filter != &large_.back()) open_lookups();
    lookups->answer(
        filter.shape, [&](FilterWindow& window) { filter.hashes->insert_into(window); },
        [&](unsigned worker, const Rows<Bytes>& rows, const uint8_t* present) {
          RowBuffer<Bytes> passed;
          next().take(worker, passed.pick(rows, present, true));
        });
    filter.hashes.reset();
  }
  grouping_.finish();
}

}  // namespace hashcut
