// Vector code that the kernels share: 64 bytes of text at a time, as bit masks. Highway includes this file once for
// each instruction set, hence the unusual guard.
#if defined(HASHCUT_KEYS_BLOCK_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HASHCUT_KEYS_BLOCK_H
#undef HASHCUT_KEYS_BLOCK_H
#else
#define HASHCUT_KEYS_BLOCK_H
#endif

#include <hwy/highway.h>

#include "core/base/bit_indexes.h"
#include "core/base/bytes.h"
#include "core/keys/lines.h"

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

template <size_t width = 64, typename Test>
HWY_INLINE uint64_t bytes_where(const char* block, Test test) {
  const hn::CappedTag<uint8_t, width> tag;
  uint64_t bits = 0;
  for (size_t i = 0; i < width; i += hn::Lanes(tag)) {
    bits |= bits_of(tag, test(tag, hn::LoadU(tag, reinterpret_cast<const uint8_t*>(block) + i))) << i;
  }
  return bits;
}

// Bit i is set if block[i] is `byte`.
template <size_t width = 64>
HWY_INLINE uint64_t bytes_equal(const char* block, char byte) {
  return bytes_where<width>(
      block, [byte](auto tag, auto bytes) HWY_ATTR { return hn::Eq(bytes, hn::Set(tag, static_cast<uint8_t>(byte))); });
}

// Bit i is the parity of bits 0 to i.
HWY_INLINE uint64_t running_parity(uint64_t bits) {
#if HWY_TARGET != HWY_SCALAR
  const hn::Full128<uint64_t> tag;
  return hn::GetLane(hn::CLMulLower(hn::Set(tag, bits), hn::Set(tag, ~uint64_t{0})));
#else
  for (unsigned shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
#endif
}

struct QuotedBlock {
  uint64_t inside;       // from each opening quote up to its closing one
  uint64_t after_close;  // the byte after a closing quote, unless that is a quote again
};

// CSV quoting without a branch for each byte: quotes alternate between opening and closing. One that would open in
// the middle of a field is text, which is rare, so it is struck out and the parity taken again.
HWY_INLINE QuotedBlock follow_quotes(uint64_t quotes, uint64_t field_ends, QuoteState& state) {
  for (;;) {
    const uint64_t inside = running_parity(quotes) ^ state.inside;
    const uint64_t closing = quotes & ~inside;
    const uint64_t after_close = closing << 1 | state.after_close;
    const uint64_t strays = quotes & inside & ~(field_ends << 1 | state.at_field_start | after_close);
    if (strays != 0) [[unlikely]] {
      quotes ^= strays & -strays;
      continue;
    }
    state.inside = -(inside >> 63);
    state.after_close = closing >> 63;
    state.at_field_start = field_ends >> 63;
    return {inside, after_close & ~quotes};
  }
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
