#include "core/group/grouping.h"

#include "core/group/hash_kernels.h"
#include "core/sets/key_hash.h"

namespace hashcut {

Grouping::Operand::Operand(const Runtime& runtime, EntryFormat format, uint64_t seed, bool combines, bool with_ranges)
    : numbers(runtime, format, seed, combines), texts(runtime, format, seed, combines) {
  if (with_ranges) ranges.emplace(runtime);
}

Grouping::Grouping(const Runtime& runtime, const Query& query, Method method)
    : runtime_(runtime),
      query_(query),
      method_(method),
      seed_(method == Method::filter_hashes ? filter_seed : random_seed()) {}

void Grouping::begin_operand(std::optional<unsigned> probing) {
  const EntryFormat format{query_.counts, probing.value_or(operands_.empty() ? query_.position_width : 0)};
  probing_ = probing.has_value();
  operands_.emplace_back(runtime_, format, seed_, !probing_, method_ == Method::bitmaps);
  // Soon enough that input full of repeats never spills.
  next_fold_ = probing_ ? UINT64_MAX : runtime_.plan.pool_bytes() / 2;
}

void Grouping::end_operand() {
  Operand& operand = operands_.back();
  operand.numbers.close();
  operand.texts.close();
  if (operand.ranges) operand.ranges->lists.close();
}

void Grouping::add(unsigned worker, const Entries<Number>& entries) {
  Operand& operand = operands_.back();
  operand.ranges ? operand.ranges->lists.add(worker, {entries.keys, entries.size})
                 : operand.numbers.add(worker, entries);
}

void Grouping::add(unsigned worker, const Entries<Bytes>& entries) { operands_.back().texts.add(worker, entries); }

void Grouping::take(unsigned worker, const KeyBatch& batch) {
  add(worker, batch.numbers);
  add(worker, batch.texts);
}

void Grouping::reduce(GroupSink& sink) {
  reduce_hashed(sink);
  if (method_ == Method::bitmaps) reduce_ranges(sink);
}

template <typename Key>
void Grouping::reduce_bucket(HashKernels& kernels, unsigned worker, HashCutter<Key> Operand::*lane, size_t index,
                             GroupSink& sink) {
  std::vector<BucketInput> inputs;
  for (Operand& operand : operands_)
    inputs.push_back({&(operand.*lane).buckets()[index], (operand.*lane).format(index)});
  const auto take = [&](const Entries<Key>& entries) {
    EntryBuffer<Key> room;
    sink.take(worker, (operands_[0].*lane).restore(entries, room.keys));
  };
  typename HashReducer<Key>::Outlet outlet;
  if (probing_) {
    outlet.take_matches = take;
  } else {
    if (query_.counts) outlet.least_count = std::max(query_.least, sink.least_count(worker));
    outlet.take_table = [&](const KeyTable<Key>& table) {
      table.for_each(take, std::max(query_.least, sink.least_count(worker)), query_.most);
    };
  }
  kernels.reducer<Key>(worker).reduce(inputs, outlet);
}

void Grouping::reduce_hashed(GroupSink& sink) {
  uint64_t bytes = 0, longest = 0;
  for (Operand& operand : operands_) {
    bytes += operand.numbers.buckets().bytes() + operand.texts.buckets().bytes();
    longest = std::max(longest, operand.texts.buckets().longest());
  }
  if (bytes == 0) return;
  runtime_.monitor.begin_phase("grouping", bytes);
  const auto reduce_buckets = [&](size_t first, size_t end) {
    HashKernels kernels(runtime_, longest,
                        std::max(HashKernels::wanted_by(numbers()), HashKernels::wanted_by(texts())));
    run_tasks(kernels.workers(), end - first, [&](unsigned worker, size_t task) {
      reduce_bucket(kernels, worker, &Operand::numbers, first + task, sink);
      reduce_bucket(kernels, worker, &Operand::texts, first + task, sink);
    });
  };
  // Hash buckets are random samples of the keys, which a sorter can choose its ranges by.
  const size_t all = runtime_.plan.fan_out, sample = std::max<size_t>(2, all / 32);
  reduce_buckets(0, sample);
  sink.sample_is_in(static_cast<double>(sample) / static_cast<double>(all));
  reduce_buckets(sample, all);
}

void Grouping::reduce_ranges(GroupSink& sink) {
  sink.begin_ascending();
  std::vector<Ranges*> ranges;
  uint64_t bytes = 0;
  for (Operand& operand : operands_) {
    ranges.push_back(&*operand.ranges);
    bytes += operand.ranges->lists.buckets().bytes() + operand.ranges->bitmaps.bytes();
  }
  std::vector<size_t> filled;
  for (size_t range = 0; range < runtime_.plan.range_count(); ++range) {
    if (ranges[0]->bytes(range) > 0) filled.push_back(range);
  }
  runtime_.monitor.begin_phase("grouping", bytes);
  const unsigned workers = runtime_.plan.workers_with(RangeReducer::memory_for(runtime_.plan));
  PerWorker<RangeReducer> reducers(workers);
  run_in_turns(workers, filled.size(), [&](unsigned worker, size_t task, Turn& turn) {
    sink.set_turn(worker, &turn);
    reducers.get(worker, runtime_, query_, worker).reduce(ranges, filled[task], [&](std::span<uint64_t> numbers) {
      sink.take(worker, Entries<Number>{numbers.size(), numbers.data()});
    });
    sink.set_turn(worker, nullptr);
  });
}

const char* Grouping::strategy() const {
  if (method_ != Method::bitmaps) return "hash";
  const bool hashed =
      std::ranges::any_of(operands_, [](const Operand& operand) { return operand.texts.written() > 0; });
  const bool mapped =
      std::ranges::any_of(operands_, [](const Operand& operand) { return operand.ranges->lists.written() > 0; });
  return !hashed ? "bitmap" : mapped ? "bitmap+hash" : "hash";
}

}  // namespace hashcut
