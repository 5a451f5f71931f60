#include "core/group/grouping.h"

#include "core/base/workers.h"
#include "core/group/reducer_pool.h"
#include "core/group/sort_grouping.h"
#include "core/sets/key_hash.h"

namespace hashcut {

Grouping::Operand::Operand(const Runtime& runtime, const Query& query, uint64_t seed, Repeats repeats, bool with_ranges)
    : hashed(runtime, query, seed, repeats) {
  if (with_ranges) ranges.emplace(runtime);
}

uint64_t Grouping::Operand::hashed_bytes_written() const {
  uint64_t bytes = 0;
  hashed.for_each_lane([&](const auto& lane) { bytes += lane.written(); });
  return bytes;
}

uint64_t Grouping::Operand::hashed_bytes() {
  uint64_t bytes = 0;
  hashed.for_each_lane([&](auto& lane) { bytes += lane.buckets().bytes(); });
  return bytes;
}

Grouping::Grouping(const Runtime& runtime, const Query& query, Method method, Repeats repeats)
    : runtime_(runtime),
      query_(query),
      method_(method),
      seed_(method == Method::filter_hashes ? filter_seed : random_seed()) {
  begin_operand(query.state, repeats);
  if (method == Method::sort) sorted_ = std::make_unique<SortGrouping>(runtime, query);
}

Grouping::~Grouping() = default;

void Grouping::begin_next_operand() { begin_operand({}, Repeats::merged); }

void Grouping::begin_lookups(const State& state) { begin_operand(state, Repeats::kept_apart); }

void Grouping::begin_operand(const State& state, Repeats repeats) {
  has_lookups_ = repeats == Repeats::kept_apart;
  operands_.emplace_back(runtime_, Query{state, {}, query_.wide_bits}, seed_, repeats, method_ == Method::bitmaps);
  plan_fold(0, 0);
  if (has_lookups_) next_fold_ = UINT64_MAX;
}

void Grouping::take(unsigned worker, const AnyRows& rows) {
  if (sorted_) return sorted_->take(worker, rows, operands_.size() - 1);
  Operand& operand = operands_.back();
  if (const auto* numbers = std::get_if<Rows<Number>>(&rows); numbers != nullptr && operand.ranges) {
    return operand.ranges->lists.add(worker, {numbers->keys, numbers->size});
  }
  std::visit([&]<typename Key>(const Rows<Key>& lane) { operand.hashed.lane<Key>().add(worker, lane); }, rows);
}

void Grouping::take(unsigned worker, const KeyBatch& batch) { batch.give_to(*this, worker); }

void Grouping::finish() {
  Operand& operand = operands_.back();
  operand.hashed.for_each_lane([](auto& lane) { lane.close(); });
  if (operand.ranges) operand.ranges->lists.close();

  Monitor& monitor = runtime_.monitor;
  uint64_t buckets = 0;
  operand.hashed.for_each_lane([&](auto& lane) { buckets += lane.written() > 0 ? lane.buckets().size() : 0; });
  if (operand.range_bytes() > 0) {
    buckets += runtime_.plan.range_count();
    monitor.bitmap_bytes = (uint64_t{query_.state.count ? 2U : 1U} << runtime_.plan.range_bits) / 8;
  }
  monitor.buckets = std::max(monitor.buckets, buckets);
}

void Grouping::reduce(RowSink& sink) {
  sorted_ ? sorted_->reduce(sink) : reduce_hashed(sink);
  if (method_ == Method::bitmaps) reduce_ranges(sink);
  sink.finish();
}

// In buckets, the operand of a row goes without saying.
State Grouping::table_state() const {
  State state = query_.state;
  state.operands |= operands_.size() > 1 && !has_lookups_;
  return state;
}

template <typename Key>
void Grouping::reduce_bucket(ReducerPool& reducers, unsigned worker, const HashCutter<Key>& lane, size_t index,
                             RowSink& sink) {
  RowBuffer<Key> room;
  std::vector<BucketInput> inputs;
  for (Operand& operand : operands_) {
    HashCutter<Key>& cutter = operand.hashed.lane<Key>();
    inputs.push_back({&cutter.buckets()[index], cutter.format()});
  }
  const auto keep = [&] {
    Keep wanted = query_.keep;
    if (query_.state.count) wanted.least_count = std::max(wanted.least_count, sink.least_count(worker));
    return wanted;
  };
  lane.with_stored_type([&]<typename Stored>(Stored) {
    const auto give = [&](const Rows<Stored>& rows) { sink.take(worker, lane.restore(index, rows, room.keys)); };
    typename HashReducer<Stored>::Task task{table_state()};
    if (has_lookups_) {
      task.take_matches = give;
    } else {
      task.take_table = [&](const KeyTable<Stored>& table) { table.for_each(give, keep()); };
      if (inputs.size() == 1) task.least_count = keep().least_count;
    }
    reducers.reducer<Stored>(worker).reduce(inputs, task);
  });
}

void Grouping::reduce_hashed(RowSink& sink) {
  uint64_t bytes = 0, longest = 0, wanted = 0;
  for (Operand& operand : operands_) {
    bytes += operand.hashed_bytes();
    longest = std::max(longest, operand.hashed.texts.buckets().longest());
  }
  if (bytes == 0) return;
  runtime_.monitor.begin_phase("grouping", bytes);
  cutters().for_each_lane([&](auto& lane) { wanted = std::max(wanted, ReducerPool::wanted_by(lane, table_state())); });
  const auto reduce_buckets = [&](size_t first, size_t end) {
    ReducerPool reducers(runtime_, longest, wanted);
    run_tasks(reducers.workers(), end - first, [&](unsigned worker, size_t task) {
      cutters().for_each_lane([&](const auto& lane) { reduce_bucket(reducers, worker, lane, first + task, sink); });
    });
  };
  // Hash buckets are random samples of the keys, which a sorter can choose its ranges by.
  const size_t all = cutters().texts.buckets().size(), sample = std::max<size_t>(2, all / 32);
  reduce_buckets(0, sample);
  sink.sample_is_in(static_cast<double>(sample) / static_cast<double>(all));
  reduce_buckets(sample, all);
}

void Grouping::reduce_ranges(RowSink& sink) {
  sink.begin_ascending_numbers();
  std::vector<Ranges*> ranges;
  uint64_t bytes = 0;
  for (Operand& operand : operands_) {
    ranges.push_back(&*operand.ranges);
    bytes += operand.range_bytes();
  }
  std::vector<size_t> filled;
  for (size_t range = 0; range < runtime_.plan.range_count(); ++range) {
    if (ranges[0]->bytes(range) > 0) filled.push_back(range);
  }
  runtime_.monitor.begin_phase("grouping", bytes);
  const unsigned workers = runtime_.plan.workers_with(RangeReducer::memory_for(runtime_.plan));
  PerWorker<RangeReducer> reducers(workers);
  give_in_order(
      workers, filled.size(),
      [&](unsigned worker, size_t task) { reducers.get(worker, runtime_, query_, worker).open(ranges, filled[task]); },
      [&](unsigned worker) { return reducers.find(worker)->next(); }, sink);
}

uint64_t Grouping::key_bytes() { return sorted_ ? sorted_->bytes() : cutters().texts.buckets().bytes(); }

const char* Grouping::strategy() const {
  if (sorted_) return "sort";
  if (method_ != Method::bitmaps) return "hash";
  const bool hashed =
      std::ranges::any_of(operands_, [](const Operand& each) { return each.hashed_bytes_written() > 0; });
  const bool mapped =
      std::ranges::any_of(operands_, [](const Operand& each) { return each.ranges->lists.written() > 0; });
  return !hashed ? "bitmap" : mapped ? "bitmap+hash" : "hash";
}

}  // namespace hashcut
