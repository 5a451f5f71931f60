#include "core/probe/pending_lookups.h"

#include "core/base/workers.h"

namespace hashcut {

template <typename Stored>
PendingLookups<Stored>::PendingLookups(const Runtime& runtime, KeyType type, const State& state)
    : runtime_(runtime),
      type_(type),
      grouping_(runtime, {state}, Grouping::Method::filter_hashes,
                is_fixed_width<Stored> ? Repeats::kept_apart : Repeats::merged),
      cutter_(grouping_.cutters().lane<Stored>()) {}

template <typename Stored>
void PendingLookups<Stored>::take(unsigned worker, const AnyRows& any_rows) {
  KeySpeller speller(type_);
  const Rows<Bytes> rows = speller.spell(any_rows);
  if constexpr (is_fixed_width<Stored>) {
    uint64_t hashes[batch_capacity];
    cutter_.add(worker, {filter_hashes_of(rows, type_, hashes).data(), rows});
  } else {
    cutter_.add(worker, rows);
  }
}

template <typename Stored>
void PendingLookups<Stored>::answer(const FilterShape& shape, const std::function<void(FilterWindow&)>& fill,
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

// Keys for a later window go back into the bucket.
template <typename Stored>
void PendingLookups<Stored>::answer_bucket(unsigned worker, BucketReader& reader, size_t index,
                                           const FilterWindow& window, const Answer& answer) {
  static constexpr uint8_t unanswered = 2;
  Buckets later(runtime_.pages, 1);
  BucketWriter writer(later, worker);
  const std::function<void(const Rows<Stored>&)> take = [&](const Rows<Stored>& rows) {
    uint64_t hashes[batch_capacity];
    uint8_t present[batch_capacity], waits[batch_capacity];
    hash_keys(rows, filter_seed, hashes);
    std::fill_n(present, rows.size, unanswered);
    window.contains({hashes, rows.size}, present);
    if (std::count(present, present + rows.size, unanswered) == 0) return answer(worker, rows, present);

    std::transform(present, present + rows.size, waits, [](uint8_t state) { return state == unanswered; });
    static_cast<void>(std::remove(present, present + rows.size, unanswered));
    RowBuffer<Stored> some;
    answer(worker, some.pick(rows, waits, false), present);
    write_rows(writer, cutter_.format(), some.pick(rows, waits, true));
  };
  reader.drain(cutter_.buckets()[index], [&](std::string_view bytes) { cutter_.read(index, bytes, take); });
  writer.close();
  cutter_.buckets().swap(index, later[0]);
}

template class PendingLookups<Number>;
template class PendingLookups<Bytes>;

}  // namespace hashcut
