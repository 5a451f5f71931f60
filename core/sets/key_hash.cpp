#include "core/sets/key_hash.h"

#include <algorithm>
#include <random>

#include "core/base/bytes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sets/key_hash.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

HWY_INLINE uint64_t mix(uint64_t word) {
  const uint64_t first = word * 0x9e3779b97f4a7c15;
  const uint64_t second = (first ^ first >> 32) * 0xd6e8feb86659fd93;
  return second ^ second >> 32;
}

// Plain code, which the compiler makes vector code of for each target.
void hash_numbers(const Number* HWY_RESTRICT numbers, size_t size, uint64_t seed, uint64_t* HWY_RESTRICT hashes) {
  for (size_t i = 0; i < size; ++i) hashes[i] = mix(numbers[i] ^ seed);
}

void hash_pairs(const char* HWY_RESTRICT pairs, size_t size, uint64_t seed, uint64_t* HWY_RESTRICT hashes) {
  for (size_t i = 0; i < size; ++i)
    hashes[i] = mix(mix(load<uint64_t>(pairs + 16 * i) ^ seed) ^ load<uint64_t>(pairs + 16 * i + 8));
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {
namespace {

HWY_EXPORT(hash_numbers);
HWY_EXPORT(hash_pairs);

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

void hash_keys(const Rows<Number>& rows, uint64_t seed, uint64_t* hashes) {
  if (seed == filter_seed) {
    std::copy_n(rows.keys, rows.size, hashes);
  } else {
    HWY_DYNAMIC_DISPATCH(hash_numbers)(rows.keys, rows.size, seed, hashes);
  }
  weaken_for_tests(seed, hashes, rows.size);
}

void hash_keys(const Rows<WideNumber>& rows, uint64_t seed, uint64_t* hashes) {
  HWY_DYNAMIC_DISPATCH(hash_pairs)(reinterpret_cast<const char*>(rows.keys), rows.size, seed, hashes);
  weaken_for_tests(seed, hashes, rows.size);
}

[[gnu::flatten]] void hash_keys(const Rows<Bytes>& rows, uint64_t seed, uint64_t* hashes) {
  std::transform(rows.keys, rows.keys + rows.size, hashes,
                 [seed](Bytes key) { return XXH3_64bits_withSeed(key.data(), key.size(), seed); });
  weaken_for_tests(seed, hashes, rows.size);
}

}  // namespace hashcut
#endif
