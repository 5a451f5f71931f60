// From a bit mask to the indexes of its set bits. Highway includes this file once for each instruction set, hence the
// unusual guard.
#if defined(HASHCUT_BASE_BIT_INDEXES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HASHCUT_BASE_BIT_INDEXES_H
#undef HASHCUT_BASE_BIT_INDEXES_H
#else
#define HASHCUT_BASE_BIT_INDEXES_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>
#include <numeric>

#include "core/base/bytes.h"

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Tag, typename Mask>
HWY_INLINE uint64_t bits_of(Tag tag, Mask mask) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(tag, mask, bytes);
  return load<uint64_t>(bytes);
}

// Writes `base` plus the index of each set bit, and up to 16 values of junk after them. `step` is a number of set bits
// that is seldom exceeded; writing that many whatever the mask holds saves most of the mispredicted branches.
template <int step = 4, typename T>
HWY_INLINE T* put_set_bits(T* to, uint64_t bits, T base) {
  T* const end = to + hwy::PopCount(bits);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  if (const hn::ScalableTag<T> values; step > 1 && end <= to + hn::Lanes(values)) [[likely]] {
    static constexpr auto every_index = [] {
      std::array<uint8_t, 64> indexes{};
      std::iota(indexes.begin(), indexes.end(), uint8_t{0});
      return indexes;
    }();
    const hn::ScalableTag<uint8_t> bytes;
    const auto mask = hn::LoadMaskBits(bytes, reinterpret_cast<const uint8_t*>(&bits));
    const auto indexes = hn::Compress(hn::LoadU(bytes, every_index.data()), mask);
    const hn::Rebind<uint32_t, decltype(values)> narrow;
    const auto first_bytes = hn::LowerHalf(hn::LowerHalf(indexes));
    if constexpr (sizeof(T) == sizeof(uint32_t)) {
      hn::StoreU(hn::PromoteTo(narrow, first_bytes) + hn::Set(values, base), values, to);
    } else {
      hn::StoreU(hn::PromoteTo(values, hn::PromoteTo(narrow, hn::LowerHalf(first_bytes))) + hn::Set(values, base),
                 values, to);
    }
    return end;
  }
#endif
  do {
#pragma GCC unroll 4
    for (int i = 0; i < step; ++i, bits &= bits - 1) {
      // With the top bit set there is no test for zero.
      *to++ = base + static_cast<T>(__builtin_ctzll(bits | uint64_t{1} << 63));
    }
  } while (to < end);
  return end;
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
