#include <hashcut/sets/key_hash.h>

#include <algorithm>
#include <random>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace hashcut {
namespace {

uint64_t folded_product(uint64_t a, uint64_t b) {
  const auto product = __extension__ static_cast<unsigned __int128>(a) * b;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

uint64_t mix(uint64_t value, uint64_t seed) { return folded_product(value ^ seed, 0x9e3779b97f4a7c15); }

void weaken_for_tests(uint64_t seed, uint64_t* hashes, size_t count) {
  const uint64_t mask = hash_mask_for_tests.load(std::memory_order_relaxed);
  if (mask == UINT64_MAX || seed == filter_seed) return;
  for (size_t i = 0; i < count; ++i) hashes[i] &= mask;
}

}  // namespace

uint64_t random_seed() {
  static const uint64_t secret = uint64_t{std::random_device()()} << 32 | std::random_device()();
  static std::atomic<uint64_t> drawn = 0;
  return mix(mix(++drawn, secret), secret) | 1;
}

void hash_keys(const Entries<Number>& entries, uint64_t seed, uint64_t* hashes) {
  if (seed == filter_seed) {
    std::copy_n(entries.keys, entries.size, hashes);
  } else {
    std::transform(entries.keys, entries.keys + entries.size, hashes, [seed](Number key) { return mix(key, seed); });
  }
  weaken_for_tests(seed, hashes, entries.size);
}

[[gnu::flatten]] void hash_keys(const Entries<Bytes>& entries, uint64_t seed, uint64_t* hashes) {
  std::transform(entries.keys, entries.keys + entries.size, hashes,
                 [seed](Bytes key) { return XXH3_64bits_withSeed(key.data(), key.size(), seed); });
  weaken_for_tests(seed, hashes, entries.size);
}

}  // namespace hashcut
