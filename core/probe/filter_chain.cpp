#include <hashcut/probe/filter_chain.h>

#include <hashcut/probe/filter_questions.h>

namespace hashcut {
namespace {

// With fewer, a blocked filter lets most keys through.
constexpr uint64_t least_useful_bits_per_key = 3;

}  // namespace

FilterChain::FilterChain(const Runtime& runtime, KeyType type, size_t filters, Grouping& grouping)
    : runtime_(runtime), type_(type), memory_each_(runtime.plan.resident / filters), grouping_(grouping) {}

void FilterChain::add(std::unique_ptr<FilterHashes> hashes, const FilterShape& shape) {
  runtime_.monitor.begin_phase("building", 0);
  if (shape.bytes() <= memory_each_) return hashes->insert_into(resident_.emplace_back(shape).window());
  check_filter_fits(runtime_.plan, shape);
  // A coarse filter beside a classic one would lower its rate, which those who chose that layout want to see as it is.
  if (shape.layout == FilterLayout::blocked && 8 * memory_each_ >= least_useful_bits_per_key * hashes->distinct()) {
    hashes->insert_into(resident_.emplace_back(FilterShape::blocked(memory_each_ / FilterShape::block_bytes)).window());
  }
  large_.push_back({std::move(hashes), shape});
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
  grouping_.add(worker, entries);
}

void FilterChain::reduce(unsigned position_width, GroupSink& sink) {
  resident_.clear();
  if (large_.empty()) return grouping_.reduce(sink);
  const auto make_questions = [&] {
    return std::make_unique<FilterQuestions<Bytes>>(runtime_, type_, false, position_width);
  };
  auto questions = make_questions();
  grouping_.reduce(*questions);
  for (LargeFilter& filter : large_) {
    auto next = &filter == &large_.back() ? nullptr : make_questions();
    GroupSink& passed_to = next ? *next : sink;
    questions->answer(
        filter.shape, [&](FilterWindow& window) { filter.hashes->insert_into(window); },
        [&](unsigned worker, const Entries<Bytes>& entries, const uint8_t* present) {
          EntryBuffer<Bytes> passed;
          passed_to.take(worker, passed.pick(entries, present, true));
        });
    filter.hashes.reset();
    questions = std::move(next);
  }
}

}  // namespace hashcut
