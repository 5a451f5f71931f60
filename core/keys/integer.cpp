// A number is read from its end as three words of eight digits. Each vector lane then holds one word of one number,
// and neighbouring digits merge in three steps.
#include <hashcut/keys/integer.h>

#include <hashcut/base/entries.h>
#include <hashcut/keys/parts.h>

#include <algorithm>
#include <array>
#include <charconv>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hashcut/keys/integer.cpp"
#include <hwy/foreach_target.h>

#include <hashcut/keys/block.h>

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
  faults = faults | digits | (digits + all(0x0606060606060606));
#if HWY_TARGET == HWY_SCALAR
  const uint64_t pairs = (hn::GetLane(digits) * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
  const Words fours = all((pairs * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff);
#else
  const hn::Repartition<uint16_t, decltype(words_tag)> quarters;
  const hn::Repartition<uint32_t, decltype(words_tag)> halves;
  const auto pairs = hn::ShiftRight<8>(hn::BitCast(quarters, digits) * hn::Set(quarters, 10 << 8 | 1));
  const Words fours =
      hn::BitCast(words_tag, hn::ShiftRight<16>(hn::BitCast(halves, pairs) * hn::Set(halves, 100 << 16 | 1)));
#endif
  return times(fours, 10000) + hn::ShiftRight<32>(fours);
}

// The last `size` bytes before `end` as digits' values, with zeros before the last `length` of them.
template <size_t size>
HWY_INLINE void put_digits(uint64_t* to, const char* end, size_t length) {
  static constexpr auto masks = [] {
    std::array<uint8_t, 2 * size> bytes{};
    std::fill(bytes.begin() + size, bytes.end(), 0xff);
    return bytes;
  }();
  const hn::CappedTag<uint8_t, size> tag;
  for (size_t i = 0; i < size; i += hn::Lanes(tag)) {
    const auto text = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(end) - size + i);
    hn::StoreU((text ^ hn::Set(tag, '0')) & hn::LoadU(tag, masks.data() + length + i), tag,
               reinterpret_cast<uint8_t*>(to) + i);
  }
}

bool parse_batch(std::span<const std::string_view> texts, uint64_t* bits, uint64_t* forms) {
  static_assert(batch_capacity % 8 == 0);
  const size_t padded_size = (texts.size() + 7) / 8 * 8;
  uint64_t words[batch_capacity][2];
  uint64_t* const top_words = bits;
  std::fill(forms + texts.size(), forms + padded_size, plain_integer);
  std::fill_n(top_words, padded_size, 0);
  std::memset(words[texts.size()], 0, (padded_size - texts.size()) * sizeof(words[0]));
  bool any_long = false;
  for (size_t i = 0; i < texts.size(); ++i) {
    size_t length = texts[i].size();
    const char* end = texts[i].data() + length;
    const bool minus = *texts[i].data() == '-';
    forms[i] = minus;
    length -= minus;
    if (length - 1 >= 16) [[unlikely]] {
      if (length - 1 >= most_digits) forms[i] = unusual_integer;
      put_digits<8>(top_words + i, end - 16, std::min<size_t>(length - 16, 8));
      any_long = true;
      length = 16;
    }
    put_digits<16>(words[i], end, length);
  }

  constexpr uint32_t word_base = 100000000;
  const Words zero = hn::Zero(words_tag);
  Words not_small = zero;
  for (size_t i = 0; i < padded_size; i += hn::Lanes(words_tag)) {
    Words high, low, not_digits = zero;
    hn::LoadInterleaved2(words_tag, words[i], high, low);
    const Words form = hn::LoadU(words_tag, forms + i);
    Words faults = form & all(unusual_integer);
    high = value_of(high, not_digits);
    Words magnitude = value_of(low, not_digits);
    if (any_long) {
      const Words top = value_of(hn::LoadU(words_tag, top_words + i), not_digits);
      high = high + times(top, word_base);
      magnitude = magnitude + hn::ShiftLeft<32>(times(hn::ShiftRight<32>(high), word_base));
      // From 1844 x 10^16 on, a number may overflow.
      faults = faults | hn::ShiftRight<63>(all(1843) - top);
    }
    magnitude = magnitude + times(high, word_base);
    const Words sign = zero - (form & all(negative_integer));
    const Words value = (magnitude ^ sign) - sign;
    faults = faults | (not_digits & all(0xf0f0f0f0f0f0f0f0)) | hn::ShiftRight<63>(hn::AndNot(value, sign));
    const Words beyond_sign = value ^ sign;
    not_small = not_small | faults | hn::ShiftRight<32>(beyond_sign + (beyond_sign & sign));
    hn::StoreU(value, words_tag, bits + i);
    hn::StoreU(hn::IfThenElse(faults == zero, form, all(unusual_integer)), words_tag, forms + i);
  }
  return hn::AllTrue(words_tag, not_small == zero);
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
