// A number is read from its end as three words of eight digits. Each vector lane then holds one word of one number,
// and neighbouring digits merge in three steps, so the length of a number decides no branch.
#include <hashcut/keys/integer.h>

#include <hashcut/base/entries.h>
#include <hashcut/keys/parts.h>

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

// Of the word's digits, the last `length`. Sets bits of `faults` where one is none.
HWY_INLINE Words value_of(const uint64_t* word, Words length, Words& faults) {
  const hn::RebindToSigned<decltype(words_tag)> signed_tag;
  const auto wanted = hn::Min(hn::Max(hn::BitCast(signed_tag, length), hn::Zero(signed_tag)), hn::Set(signed_tag, 8));
  const Words half_shift = hn::ShiftLeft<2>(hn::BitCast(words_tag, wanted));
  const Words digits =
      hn::AndNot(all(UINT64_MAX) >> half_shift >> half_shift, hn::LoadU(words_tag, word) ^ all(0x3030303030303030));
  faults = faults | ((digits | (digits + all(0x0606060606060606))) & all(0xf0f0f0f0f0f0f0f0));
  const Words tens = hn::ShiftLeft<3>(digits) + hn::ShiftLeft<1>(digits);
  const Words pairs = (tens + hn::ShiftRight<8>(digits)) & all(0x00ff00ff00ff00ff);
  const Words hundreds = hn::ShiftLeft<6>(pairs) + hn::ShiftLeft<5>(pairs) + hn::ShiftLeft<2>(pairs);
  const Words fours = (hundreds + hn::ShiftRight<16>(pairs)) & all(0x0000ffff0000ffff);
  return times(fours, 10000) + hn::ShiftRight<32>(fours);
}

bool parse_batch(std::span<const std::string_view> texts, uint64_t* bits, uint64_t* forms) {
  static_assert(batch_capacity % 8 == 0);
  if (texts.empty()) return true;
  uint64_t words[word_count][batch_capacity];
  const auto lay_out = [&](size_t i, std::string_view text) {
    for (size_t w = 0; w < word_count; ++w) words[w][i] = load<uint64_t>(text.data() + text.size() - 8 * (w + 1));
    bits[i] = text.size();
    forms[i] = static_cast<uint8_t>(*text.data());
  };
  const size_t padded_size = (texts.size() + 7) / 8 * 8;
  for (size_t i = 0; i < texts.size(); ++i) lay_out(i, texts[i]);
  for (size_t i = texts.size(); i < padded_size; ++i) lay_out(i, texts[0]);

  constexpr uint32_t word_base = 100000000;
  const Words zero = hn::Zero(words_tag);
  Words not_small = zero;
  for (size_t i = 0; i < padded_size; i += hn::Lanes(words_tag)) {
    const Words sign = hn::VecFromMask(words_tag, hn::LoadU(words_tag, forms + i) == all('-'));
    const Words length = hn::LoadU(words_tag, bits + i) + sign;
    Words faults = hn::ShiftRight<63>((length - all(1)) | (all(most_digits) - length));
    Words high = value_of(words[1] + i, length - all(8), faults);
    if (!hn::AllTrue(words_tag, hn::ShiftRight<63>(all(16) - length) == zero)) {
      const Words top = value_of(words[2] + i, length - all(16), faults);
      high = high + times(top, word_base);
      // From 1844 x 10^16 on, a number may overflow.
      faults = faults | hn::ShiftRight<63>(all(1843) - top);
    }
    const Words magnitude = times(high, word_base) + hn::ShiftLeft<32>(times(hn::ShiftRight<32>(high), word_base)) +
                            value_of(words[0] + i, length, faults);
    const Words value = (magnitude ^ sign) - sign;
    faults = faults | hn::ShiftRight<63>(hn::AndNot(value, sign));
    not_small =
        not_small | faults | hn::ShiftRight<32>(hn::IfThenElse(sign == zero, value, hn::ShiftLeft<1>(hn::Not(value))));
    hn::StoreU(value, words_tag, bits + i);
    hn::StoreU(hn::IfThenElse(faults == zero, sign & all(negative_integer), all(unusual_integer)), words_tag,
               forms + i);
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
