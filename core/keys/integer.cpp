// A number is read from its end as three words of eight digits. Each vector lane then holds one word of one number,
// and neighbouring digits merge in three steps, so the length of a number decides no branch.
#include <hashcut/keys/integer.h>

#include <hashcut/base/entries.h>
#include <hashcut/keys/parts.h>

#include <array>
#include <charconv>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hashcut/keys/integer.cpp"
#include <hwy/foreach_target.h>

#include <hashcut/keys/block.h>

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

constexpr size_t most_digits = 20;
constexpr size_t word_count = 3;
constexpr hn::CappedTag<uint64_t, 8> words_tag;
using Words = hn::Vec<decltype(words_tag)>;

// For each length, the bytes of each word that belong to the number.
constexpr auto digit_masks = [] {
  std::array<std::array<uint64_t, 4>, most_digits + 1> masks{};
  for (size_t length = 0; length <= most_digits; ++length) {
    for (size_t digit = 0; digit < length; ++digit) masks[length][digit / 8] |= uint64_t{0xff} << (56 - digit % 8 * 8);
  }
  return masks;
}();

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
HWY_INLINE Words value_of(const uint64_t* word, Words& faults) {
  const Words digits = hn::LoadU(words_tag, word);
  faults = faults | ((digits | (digits + all(0x0606060606060606))) & all(0xf0f0f0f0f0f0f0f0));
  const Words tens = hn::ShiftLeft<3>(digits) + hn::ShiftLeft<1>(digits);
  const Words pairs = (tens + hn::ShiftRight<8>(digits)) & all(0x00ff00ff00ff00ff);
  const Words hundreds = hn::ShiftLeft<6>(pairs) + hn::ShiftLeft<5>(pairs) + hn::ShiftLeft<2>(pairs);
  const Words fours = (hundreds + hn::ShiftRight<16>(pairs)) & all(0x0000ffff0000ffff);
  return times(fours, 10000) + hn::ShiftRight<32>(fours);
}

void parse_batch(std::span<const std::string_view> texts, uint64_t* bits, uint64_t* forms) {
  static_assert(batch_capacity % 8 == 0);
  uint64_t words[word_count][batch_capacity];
  const size_t padded_size = (texts.size() + 7) / 8 * 8;
  for (size_t i = 0; i < padded_size; ++i) {
    const std::string_view text = i < texts.size() ? texts[i] : gap_part(Gap::empty);
    const bool minus = *text.data() == '-';
    const size_t length = text.size() - minus;
    const bool usual = length - 1 < most_digits;
    const auto& masks = digit_masks[usual ? length : 0];
    const char* end = text.data() + text.size();
    for (size_t w = 0; w < word_count; ++w) {
      words[w][i] = (load<uint64_t>(end - 8 * (w + 1)) ^ 0x3030303030303030) & masks[w];
    }
    forms[i] = usual ? uint64_t{minus} : unusual_integer;
  }

  constexpr uint32_t word_base = 100000000;
  const Words zero = hn::Zero(words_tag);
  for (size_t i = 0; i < padded_size; i += hn::Lanes(words_tag)) {
    const Words form = hn::LoadU(words_tag, forms + i);
    Words faults = form & all(unusual_integer);
    const Words top = value_of(words[2] + i, faults);
    const Words high = times(top, word_base) + value_of(words[1] + i, faults);
    const Words magnitude = times(high, word_base) + hn::ShiftLeft<32>(times(hn::ShiftRight<32>(high), word_base)) +
                            value_of(words[0] + i, faults);
    const Words sign = zero - (form & all(negative_integer));
    const Words value = (magnitude ^ sign) - sign;
    // From 1844 x 10^16 on a number may overflow, and a negative one must look negative.
    faults = faults | hn::ShiftRight<63>((all(1843) - top) | hn::AndNot(value, sign));
    hn::StoreU(value, words_tag, bits + i);
    hn::StoreU(hn::IfThenElse(faults == zero, form, all(unusual_integer)), words_tag, forms + i);
  }
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(parse_batch);

void parse_integers(std::span<const std::string_view> texts, uint64_t* bits, uint64_t* forms) {
  HWY_DYNAMIC_DISPATCH(parse_batch)(texts, bits, forms);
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
