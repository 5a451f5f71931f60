// The hash is a product with a random odd number, modulo a power of two.
#include "core/sets/scramble.h"

#include "core/base/bytes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sets/scramble.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

// Plain code, which the compiler makes vector code of for each target.
void multiply(const Number* from, size_t size, uint64_t factor, uint64_t mask, Number* to) {
  for (size_t i = 0; i < size; ++i) to[i] = from[i] * factor & mask;
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(multiply);

template <typename Key>
Scramble<Key>::Scramble(uint64_t seed, unsigned bits)
    : bits_(bits), factor_(static_cast<Key>(Uint128{seed * 0x9e3779b97f4a7c15} << 64 | seed | 1)), inverse_(factor_) {
  // Newton's method: each step doubles the bits that are right.
  while (factor_ * inverse_ != 1) inverse_ *= 2 - factor_ * inverse_;
}

template <typename Key>
Rows<Key> Scramble<Key>::times(Key factor, const Rows<Key>& rows, Key* room) const {
  if (factor == 1) return rows;
  const Key mask = low_bits<Key>(bits_);
  if constexpr (std::is_same_v<Key, Number>) {
    HWY_DYNAMIC_DISPATCH(multiply)(rows.keys, rows.size, factor, mask, room);
  } else {
    std::transform(rows.keys, rows.keys + rows.size, room, [=](Key key) { return key * factor & mask; });
  }
  return {room, rows};
}

template class Scramble<Number>;
template class Scramble<WideNumber>;

}  // namespace hashcut
#endif
