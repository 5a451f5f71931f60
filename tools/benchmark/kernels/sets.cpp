// Hashing, the key table and the bitmaps. An argument is a number of keys; the smaller fits the cache, like a bucket.
#include <hashcut/sets/bitset.h>
#include <hashcut/sets/two_bit_bitmap.h>

#include <random>

#include "core/sets/key_hash.h"
#include "core/sets/key_table.h"
#include "sample.h"

namespace hashcut::kernels {
namespace {

void hash(benchmark::State& state, RecordKind kind) {
  uint64_t hashes[batch_capacity];
  const uint64_t seed = random_seed();
  Sample(kind).time(state, [&](Batch keys) { hash_keys(Rows<Bytes>(keys.data(), {keys.size()}), seed, hashes); });
}
BENCHMARK_CAPTURE(hash, queries, RecordKind::queries);
BENCHMARK_CAPTURE(hash, urls, RecordKind::urls);

void key_table(benchmark::State& state) {
  const uint64_t keys = state.range(), seed = random_seed();
  const Sample sample(RecordKind::queries, keys);
  const Buffer memory(KeyTable<Bytes>::memory_for(keys, sample.text().size(), {.count = true}));
  KeyTable<Bytes> table;
  uint64_t hashes[batch_capacity];
  uint16_t left_out[batch_capacity];
  for ([[maybe_unused]] auto iteration : state) {
    table.reset({memory.data(), memory.size()}, keys, sample.text().size(), {.count = true});
    sample.for_each_batch([&](Batch batch) {
      const Rows<Bytes> rows(batch.data(), {batch.size()});
      hash_keys(rows, seed, hashes);
      table.merge(rows, hashes, left_out);
    });
  }
  if (table.size() != keys) state.SkipWithError("the table did not take every key");
  sample.report(state);
}
BENCHMARK(key_table)->Arg(1 << 14)->Arg(1 << 22);

template <typename Bitmap, void (Bitmap::*mark)(uint64_t)>
void mark_bitmap(benchmark::State& state) {
  Bitmap bitmap(state.range());
  std::vector<uint32_t> indexes(1 << 22);
  std::generate(indexes.begin(), indexes.end(),
                [&, random = std::mt19937()]() mutable { return random() % bitmap.size(); });
  for ([[maybe_unused]] auto iteration : state) {
    for (const uint32_t index : indexes) (bitmap.*mark)(index);
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(indexes));
}
BENCHMARK(mark_bitmap<Bitset, &Bitset::set>)->Name("bitset_set")->Arg(1 << 22)->Arg(1 << 30);
BENCHMARK(mark_bitmap<TwoBitBitmap, &TwoBitBitmap::increment>)->Name("two_bit_increment")->Arg(1 << 22)->Arg(1 << 30);

}  // namespace
}  // namespace hashcut::kernels
