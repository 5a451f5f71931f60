#include "core/keys/variables.h"

#include <bit>
#include <utility>

#include "core/keys/parts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/keys/variables.cpp"
#include <hwy/foreach_target.h>

#include "core/keys/block.h"

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

HWY_INLINE bool starts_number(char byte) { return is_digit(byte) || byte == '-' || byte == '+'; }

// The offset of the first `byte` or `other`; if there is none, the text's size or more. A `width` that most values fit
// in saves the mispredicted branches of a narrower one, and the work of a wider one.
template <bool has_other, size_t width = 64>
HWY_INLINE size_t find_first(std::string_view text, char byte, char other) {
  for (size_t offset = 0;; offset += width) {
    uint64_t bits = bytes_equal<width>(text.data() + offset, byte);
    if constexpr (has_other) bits |= bytes_equal<width>(text.data() + offset, other);
    if (bits != 0) [[likely]]
      return offset + static_cast<size_t>(std::countr_zero(bits));
    if (offset + width >= text.size()) return text.size();
  }
}

// All that take_variables promises, for one line.
HWY_NOINLINE std::string_view take_carefully(const TemplateStep& step, std::string_view& rest) {
  std::string_view text = std::exchange(rest, gap_part(Gap::absent));
  const std::string_view literal = step.literal;
  while (step.is_number && text.starts_with(' ')) text.remove_prefix(1);
  if (text.empty()) return literal.empty() && !step.is_number ? text : rest;
  if (step.is_number && !starts_number(text.front())) return rest;
  if (literal.empty()) return step.spans_blanks ? text : text.substr(0, find_first<false>(text, ' ', 0));
  for (size_t at = 0;; ++at) {
    at += find_first<true>(text.substr(at), literal.front(), step.spans_blanks ? literal.front() : ' ');
    if (at >= text.size()) return text;
    const std::string_view ahead = text.substr(at, literal.size());
    if (literal.starts_with(ahead) && !(ahead.front() == '"' && is_escaped(text, at))) {
      rest = ahead.size() == literal.size() ? text.substr(at + ahead.size()) : rest;
      return text.substr(0, at);
    }
    if (!step.spans_blanks && ahead.front() == ' ') return text.substr(0, at);
  }
}

// As a rule, the literal is where its most telling byte first occurs.
template <bool stops_at_blanks, bool is_number, size_t width>
HWY_NOINLINE void take_quickly(const TemplateStep& step, std::span<std::string_view> rests, std::string_view* values) {
  const size_t size = step.literal.size();
  const size_t telling = step.spans_blanks && size > 1 && step.literal[0] == ' ' ? 1 : 0;
  const char sought = step.literal[telling];
  const bool may_be_escaped = step.literal[0] == '"';
  uint64_t word = 0;
  step.literal.copy(reinterpret_cast<char*>(&word), sizeof(word));
  const uint64_t mask = low_bits(8 * size);
  for (std::string_view& rest : rests) {
    const char* const text = rest.data();
    const size_t end = find_first<stops_at_blanks, width>(rest, sought, ' ') + size - telling, at = end - size;
    if (end <= rest.size() && end >= size && (load<uint64_t>(text + at) & mask) == word &&
        !(may_be_escaped && *(text + at - 1) == '\\') && (!is_number || is_digit(*text))) [[likely]] {
      *values++ = {text, at};
      rest = {text + end, rest.size() - end};
    } else {
      *values++ = take_carefully(step, rest);
    }
  }
}

void take_each(const TemplateStep& step, std::span<std::string_view> rests, std::string_view* values) {
  if (step.literal.empty() || step.literal.size() > sizeof(uint64_t)) {
    for (std::string_view& rest : rests) *values++ = take_carefully(step, rest);
  } else if (!step.spans_blanks && step.literal[0] != ' ') {
    (step.is_number ? take_quickly<true, true, 32> : take_quickly<true, false, 32>)(step, rests, values);
  } else if (step.is_number) {
    take_quickly<false, true, 32>(step, rests, values);
  } else {
    (step.literal[0] == '"' ? take_quickly<false, false, 64> : take_quickly<false, false, 32>)(step, rests, values);
  }
}

void cut_each(char byte, std::span<std::string_view> texts) {
  for (std::string_view& text : texts) text = {text.data(), std::min(text.size(), find_first<false>(text, byte, 0))};
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(take_each);
HWY_EXPORT(cut_each);

void take_variables(const TemplateStep& step, std::span<std::string_view> rests, std::string_view* values) {
  HWY_DYNAMIC_DISPATCH(take_each)(step, rests, values);
}

void keep_before(char byte, std::span<std::string_view> texts) { HWY_DYNAMIC_DISPATCH(cut_each)(byte, texts); }

}  // namespace hashcut
#endif
