#include "core/probe/filter_questions.h"

#include <type_traits>

namespace hashcut {
namespace {

template <typename Stored>
HashCutter<Stored>& open_lane(Grouping& grouping, unsigned position_width) {
  if constexpr (std::is_same_v<Stored, Bytes>) {
    grouping.begin_operand();
    return grouping.texts();
  } else {
    grouping.begin_operand(position_width);
    return grouping.numbers();
  }
}

}  // namespace

template <typename Stored>
FilterQuestions<Stored>::FilterQuestions(const Runtime& runtime, KeyType type, bool counts, unsigned position_width)
    : runtime_(runtime),
      type_(type),
      grouping_(runtime, {.counts = counts, .position_width = position_width}, Grouping::Method::filter_hashes),
      cutter_(open_lane<Stored>(grouping_, position_width)) {}

template <typename Stored>
void FilterQuestions<Stored>::take(unsigned worker, const Entries<Number>& entries) {
  add(worker, entries);
}

template <typename Stored>
void FilterQuestions<Stored>::take(unsigned worker, const Entries<Bytes>& entries) {
  add(worker, entries);
}

template <typename Stored>
template <typename Key>
void FilterQuestions<Stored>::add(unsigned worker, const Entries<Key>& entries) {
  if constexpr (std::is_same_v<Stored, Bytes>) {
    NumberSpeller speller(type_);
    cutter_.add(worker, speller.spell(entries));
  } else {
    uint64_t hashes[batch_capacity];
    cutter_.add(worker,
                {entries.size, filter_hashes_of(entries, type_, hashes).data(), entries.counts, entries.positions});
  }
}

template <typename Stored>
void FilterQuestions<Stored>::answer(const FilterShape& shape, const std::function<void(FilterWindow&)>& fill,
                                     const Answer& answer) {
  cutter_.close();
  runtime_.monitor.begin_phase("probing", cutter_.buckets().bytes());
  const unsigned workers = runtime_.plan.workers_with(2 * cutter_.buckets().longest());
  PerWorker<BucketReader> readers(workers);
  for_each_window(runtime_.plan, shape, [&](FilterWindow& window) {
    fill(window);
    const auto range = buckets_for(window, cutter_.buckets().size());
    run_tasks(workers, range.second - range.first, [&](unsigned worker, size_t task) {
      answer_bucket(worker, readers.get(worker, runtime_), range.first + task, window, answer);
    });
  });
}

// Questions for a later window go back into the bucket.
template <typename Stored>
void FilterQuestions<Stored>::answer_bucket(unsigned worker, BucketReader& reader, size_t index,
                                            const FilterWindow& window, const Answer& answer) {
  static constexpr uint8_t unanswered = 2;
  Buckets later(runtime_.pages, 1);
  BucketWriter writer(later, worker);
  const std::function<void(const Entries<Stored>&)> take = [&](const Entries<Stored>& entries) {
    uint64_t hashes[batch_capacity];
    uint8_t present[batch_capacity], waits[batch_capacity];
    hash_keys(entries, filter_seed, hashes);
    std::fill_n(present, entries.size, unanswered);
    window.contains({hashes, entries.size}, present);
    if (std::count(present, present + entries.size, unanswered) == 0) return answer(worker, entries, present);

    std::transform(present, present + entries.size, waits, [](uint8_t state) { return state == unanswered; });
    static_cast<void>(std::remove(present, present + entries.size, unanswered));
    EntryBuffer<Stored> some;
    answer(worker, some.pick(entries, waits, false), present);
    write_entries(writer, cutter_.format(), some.pick(entries, waits, true), hashes, 0);
  };
  reader.drain(cutter_.buckets()[index],
               [&](std::string_view bytes) { read_entries(bytes, cutter_.format(index), take); });
  writer.close();
  cutter_.buckets().swap(index, later[0]);
}

template class FilterQuestions<Number>;
template class FilterQuestions<Bytes>;

}  // namespace hashcut
