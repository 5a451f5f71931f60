// The three filters at a rate of 1%, hashing included. The argument is the number of keys.
#include <hashcut/sets/bloom_filter.h>

#include "sample.h"

namespace hashcut::kernels {
namespace {

constexpr double rate = 0.01;

template <typename Filter>
void bloom_insert(benchmark::State& state) {
  Filter filter(state.range(), rate);
  Sample(RecordKind::queries, state.range()).time(state, [&](Batch keys) { filter.insert(keys); });
}

// Half of the keys asked for are there.
template <typename Filter>
void bloom_query(benchmark::State& state) {
  const uint64_t keys = state.range();
  Filter filter(keys, rate);
  filter.insert(Sample(RecordKind::queries, keys).lines());
  uint8_t answers[batch_size];
  Sample(RecordKind::queries, keys, keys / 2).time(state, [&](Batch batch) {
    filter.contains(batch, {answers, batch.size()});
  });
  state.counters["bits_per_key"] = static_cast<double>(8 * filter.shape().bytes()) / static_cast<double>(keys);
}

void sizes(benchmark::internal::Benchmark* benchmark) { benchmark->Arg(100'000)->Arg(10'000'000); }

BENCHMARK(bloom_insert<BlockedBloomFilter>)->Apply(sizes);
BENCHMARK(bloom_insert<ClassicBloomFilter>)->Apply(sizes);
BENCHMARK(bloom_insert<CountingBloomFilter>)->Apply(sizes);
BENCHMARK(bloom_query<BlockedBloomFilter>)->Apply(sizes);
BENCHMARK(bloom_query<ClassicBloomFilter>)->Apply(sizes);
BENCHMARK(bloom_query<CountingBloomFilter>)->Apply(sizes);

}  // namespace
}  // namespace hashcut::kernels
