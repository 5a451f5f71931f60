// The hash is a product with a random odd number, modulo a power of two.
#include "core/sets/scramble.h"

#include <bit>

#include "core/base/bytes.h"
#include "core/memory/plan.h"
#include "core/sets/key_hash.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sets/scramble.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

// Plain code, which the compiler makes vector code of for each target.
void multiply(const Number* HWY_RESTRICT from, size_t size, uint64_t factor, uint64_t mask, Number* HWY_RESTRICT to) {
  for (size_t i = 0; i < size; ++i) to[i] = from[i] * factor & mask;
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(multiply);

Scramble::Scramble(uint64_t seed)
    : bits_(seed == filter_seed ? 64 : std::bit_width(number_space - 1)), factor_(seed | 1), inverse_(factor_) {
  // Newton's method: each step doubles the bits that are right.
  while (factor_ * inverse_ != 1) inverse_ *= 2 - factor_ * inverse_;
}

Entries<Number> Scramble::times(uint64_t factor, Entries<Number> entries, Number* room) const {
  if (factor == 1) return entries;
  HWY_DYNAMIC_DISPATCH(multiply)(entries.keys, entries.size, factor, low_bits(bits_), room);
  entries.keys = room;
  return entries;
}

}  // namespace hashcut
#endif
