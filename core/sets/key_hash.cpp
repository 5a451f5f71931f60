#include "core/sets/key_hash.h"

#include <algorithm>
#include <random>

#define XXH_INLINE_ALL
#include <xxhash.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sets/key_hash.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

// Plain code, which the compiler makes vector code of for each target.
void hash_numbers(const Number* HWY_RESTRICT numbers, size_t size, uint64_t seed, uint64_t* HWY_RESTRICT hashes) {
  for (size_t i = 0; i < size; ++i) {
    const uint64_t first = (numbers[i] ^ seed) * 0x9e3779b97f4a7c15;
    const uint64_t second = (first ^ first >> 32) * 0xd6e8feb86659fd93;
    hashes[i] = second ^ second >> 32;
  }
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {
namespace {

HWY_EXPORT(hash_numbers);

void weaken_for_tests(uint64_t seed, uint64_t* hashes, size_t count) {
  const uint64_t mask = hash_mask_for_tests.load(std::memory_order_relaxed);
  if (mask == UINT64_MAX || seed == filter_seed) return;
  for (size_t i = 0; i < count; ++i) hashes[i] &= mask;
}

}  // namespace

uint64_t random_seed() {
  static const uint64_t secret = uint64_t{std::random_device()()} << 32 | std::random_device()();
  static std::atomic<uint64_t> drawn = 0;
  const uint64_t number = ++drawn;
  return XXH3_64bits_withSeed(&number, sizeof(number), secret) | 1;
}

void hash_keys(const Entries<Number>& entries, uint64_t seed, uint64_t* hashes) {
  if (seed == filter_seed) {
    std::copy_n(entries.keys, entries.size, hashes);
  } else {
    HWY_DYNAMIC_DISPATCH(hash_numbers)(entries.keys, entries.size, seed, hashes);
  }
  weaken_for_tests(seed, hashes, entries.size);
}

[[gnu::flatten]] void hash_keys(const Entries<Bytes>& entries, uint64_t seed, uint64_t* hashes) {
  std::transform(entries.keys, entries.keys + entries.size, hashes,
                 [seed](Bytes key) { return XXH3_64bits_withSeed(key.data(), key.size(), seed); });
  weaken_for_tests(seed, hashes, entries.size);
}

}  // namespace hashcut
#endif
