// A number is read from its end as three words of eight digits. Each vector lane then holds one word of one number,
// and neighbouring digits merge in three steps.
#include "core/keys/integer.h"

#include <algorithm>
#include <charconv>

#include "core/base/rows.h"
#include "core/keys/parts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/keys/integer.cpp"
#include <hwy/foreach_target.h>

#include "core/keys/block.h"

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

constexpr size_t most_digits = 20;
constexpr hn::CappedTag<uint64_t, 8> words_tag;
using Words = hn::Vec<decltype(words_tag)>;

// Multiplies the low half of each lane.
HWY_INLINE Words times(Words words, uint32_t factor) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(words_tag, (hn::GetLane(words) & UINT32_MAX) * factor);
#else
  const hn::Repartition<uint32_t, decltype(words_tag)> halves;
  return hn::MulEven(hn::BitCast(halves, words), hn::Set(halves, factor));
#endif
}

HWY_INLINE Words all(uint64_t value) { return hn::Set(words_tag, value); }

// Sets bits of `faults` where a byte is no digit.
HWY_INLINE Words value_of(Words digits, Words& faults) {
  faults = hn::Or3(faults, digits, hn::Add(digits, all(0x0606060606060606)));
#if HWY_TARGET == HWY_SCALAR
  const uint64_t pairs = (hn::GetLane(digits) * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
  const Words fours = all((pairs * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff);
#else
  const hn::Repartition<uint16_t, decltype(words_tag)> quarters;
  const hn::Repartition<uint32_t, decltype(words_tag)> halves;
  const auto pairs = hn::ShiftRight<8>(hn::Mul(hn::BitCast(quarters, digits), hn::Set(quarters, 10 << 8 | 1)));
  const Words fours =
      hn::BitCast(words_tag, hn::ShiftRight<16>(hn::Mul(hn::BitCast(halves, pairs), hn::Set(halves, 100 << 16 | 1))));
#endif
  return hn::Add(times(fours, 10000), hn::ShiftRight<32>(fours));
}

// Turns a word of text that starts `distance` bytes before a number's end into the values of its digits. Bytes before
// the number, which has `length` digits, become zeros.
template <int8_t distance>
HWY_INLINE Words digits_in(Words text, Words length) {
  const Words digits = hn::Xor(text, all(0x3030303030303030));
#if HWY_TARGET == HWY_SCALAR
  return digits & all(~low_bits(8 * (distance - std::min<uint64_t>(hn::GetLane(length), distance))));
#else
  const hn::Repartition<int8_t, decltype(words_tag)> bytes;
  alignas(16) static constexpr int8_t low_bytes[16] = {0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 8, 8, 8, 8, 8, 8};
  const auto lengths = hn::TableLookupBytes(hn::BitCast(bytes, length), hn::LoadDup128(bytes, low_bytes));
  const auto distances = hn::BitCast(bytes, all(distance * 0x0101010101010101 - 0x0706050403020100));
  return hn::BitCast(words_tag, hn::IfThenZeroElse(hn::Gt(distances, lengths), hn::BitCast(bytes, digits)));
#endif
}

bool parse_batch(std::span<const std::string_view> texts, uint64_t* HWY_RESTRICT bits, uint64_t* HWY_RESTRICT forms) {
  static_assert(batch_capacity % 8 == 0);
  const size_t size = texts.size(), padded_size = (size + 7) / 8 * 8;
  uint64_t words[batch_capacity][2], lengths[batch_capacity];
  uint64_t* const top_words = bits;  // each is read before its result is written
#pragma GCC unroll 4
  for (size_t i = 0; i < size; ++i) {
    const std::string_view text = texts[i];
    std::memcpy(words[i], text.data() + text.size() - 16, 16);
    forms[i] = static_cast<uint8_t>(*text.data());
  }
  uint64_t beyond_two_words = 0;
  for (size_t i = 0; i < size; ++i) {
    const uint64_t minus = forms[i] == '-', length = texts[i].size() - minus;
    lengths[i] = length;
    forms[i] = length - 1 < most_digits ? minus : unusual_integer;
    beyond_two_words |= (length - 1) / 16;
  }
  const bool any_long = beyond_two_words != 0;
  for (size_t i = 0; any_long && i < size; ++i) top_words[i] = load<uint64_t>(texts[i].data() + texts[i].size() - 24);
  for (size_t i = size; i < padded_size; ++i) words[i][0] = words[i][1] = top_words[i] = lengths[i] = forms[i] = 0;

  // Steps that wait for each other are slow in one long loop, so signs get their own, which few batches need.
  constexpr uint32_t word_base = 100000000;
  const Words zero = hn::Zero(words_tag);
  uint64_t* const faults = lengths;  // a length is not needed again once it has been read
  Words not_plain = zero;
  for (size_t i = 0; i < padded_size; i += hn::Lanes(words_tag)) {
    Words high, low, not_digits = zero;
    hn::LoadInterleaved2(words_tag, words[i], high, low);
    const Words length = hn::LoadU(words_tag, lengths + i);
    high = value_of(digits_in<16>(high, length), not_digits);
    Words magnitude = value_of(digits_in<8>(low, length), not_digits);
    if (any_long) {
      const Words top = value_of(digits_in<24>(hn::LoadU(words_tag, top_words + i), length), not_digits);
      high = hn::Add(high, times(top, word_base));
      magnitude = hn::Add(magnitude, hn::ShiftLeft<32>(times(hn::ShiftRight<32>(high), word_base)));
      // From 1844 x 10^16 on, a number may overflow.
      not_digits = hn::OrAnd(not_digits, hn::Sub(all(1843), top), all(uint64_t{1} << 63));
    }
    magnitude = hn::Add(magnitude, times(high, word_base));
    not_digits = hn::And(not_digits, all(0xf0f0f0f0f0f0f0f0));
    not_plain = hn::Or3(not_plain, not_digits, hn::LoadU(words_tag, forms + i));
    not_plain = hn::OrAnd(not_plain, magnitude, all(~uint64_t{UINT32_MAX}));
    hn::StoreU(magnitude, words_tag, bits + i);
    hn::StoreU(not_digits, words_tag, faults + i);
  }
  if (hn::AllTrue(words_tag, hn::Eq(not_plain, zero))) return true;

  uint64_t not_small = 0;
  for (size_t i = 0; i < size; ++i) {
    const uint64_t sign = -(forms[i] & negative_integer), value = (bits[i] ^ sign) - sign, beyond_sign = value ^ sign;
    const uint64_t fault = faults[i] | (forms[i] & unusual_integer) | (~value & sign) >> 63;
    not_small |= fault | (beyond_sign + (beyond_sign & sign)) >> 32;
    bits[i] = value;
    forms[i] = fault == 0 ? forms[i] : unusual_integer;
  }
  return not_small == 0;
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(parse_batch);

bool parse_integers(std::span<const std::string_view> texts, uint64_t* bits, uint64_t* forms) {
  return HWY_DYNAMIC_DISPATCH(parse_batch)(texts, bits, forms);
}

std::optional<Integer> parse_integer(std::string_view text) {
  text = trim_blanks(text);
  const bool minus = text.starts_with('-');
  if (minus || text.starts_with('+')) text.remove_prefix(1);
  uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), magnitude);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  if (minus && magnitude > uint64_t{1} << 63) return std::nullopt;
  return Integer{minus ? -magnitude : magnitude, minus && magnitude != 0};
}

}  // namespace hashcut
#endif
