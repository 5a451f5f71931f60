#include "core/probe/filter_chain.h"

namespace hashcut {
namespace {

// With fewer, a blocked filter lets most keys through.
constexpr uint64_t least_useful_bits_per_key = 4;

}  // namespace

FilterChain::FilterChain(const Runtime& runtime, KeyType type, size_t filters, unsigned position_width,
                         Grouping& grouping)
    : runtime_(runtime),
      type_(type),
      memory_each_(runtime.plan.resident / filters),
      position_width_(position_width),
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
  if (!waiting_) open_questions();
}

void FilterChain::open_questions() {
  waiting_ = std::make_unique<FilterQuestions<Bytes>>(runtime_, type_, false, position_width_);
}

void FilterChain::take(unsigned worker, const KeyBatch& batch) {
  sift<Number>(worker, batch.numbers);
  sift<Bytes>(worker, batch.texts);
}

template <typename Key>
void FilterChain::sift(unsigned worker, Entries<Key> entries) {
  if (entries.size == 0) return;
  EntryBuffer<Key> passed;
  for (const ResidentFilter& filter : resident_) {
    uint8_t answers[batch_capacity];
    filter.contains(entries, type_, answers);
    entries = passed.pick(entries, answers, true);
  }
  pass_on(worker, entries);
}

template <typename Key>
void FilterChain::pass_on(unsigned worker, const Entries<Key>& entries) {
  waiting_ ? waiting_->take(worker, entries) : grouping_.add(worker, entries);
}

void FilterChain::finish() {
  resident_.clear();
  for (LargeFilter& filter : large_) {
    const auto questions = std::move(waiting_);
    if (&filter != &large_.back()) open_questions();
    questions->answer(
        filter.shape, [&](FilterWindow& window) { filter.hashes->insert_into(window); },
        [&](unsigned worker, const Entries<Bytes>& entries, const uint8_t* present) {
          EntryBuffer<Bytes> passed;
          pass_on(worker, passed.pick(entries, present, true));
        });
    filter.hashes.reset();
  }
  grouping_.end_operand();
}

}  // namespace hashcut
