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

// The offset of the first `byte` or `other`; if there is none, the text's size or more.
template <bool has_other>
HWY_INLINE size_t find_first(std::string_view text, char byte, char other) {
  for (size_t offset = 0;; offset += 64) {
    uint64_t bits = bytes_equal(text.data() + offset, byte);
    if constexpr (has_other) bits |= bytes_equal(text.data() + offset, other);
    if (bits != 0) [[likely]]
      return offset + static_cast<size_t>(std::countr_zero(bits));
    if (offset + 64 >= text.size()) return text.size();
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
template <bool stops_at_blanks>
HWY_INLINE void take_quickly(const TemplateStep& step, std::span<std::string_view> rests, std::string_view* values) {
  const size_t size = step.literal.size();
  const size_t telling = step.spans_blanks && size > 1 && step.literal[0] == ' ' ? 1 : 0;
  const char sought = step.literal[telling];
  const char escape = step.literal[0] == '"' ? '\\' : '\0';
  const bool is_number = step.is_number;
  uint64_t word = 0;
  step.literal.copy(reinterpret_cast<char*>(&word), sizeof(word));
  const uint64_t mask = low_bits(8 * size);
  for (std::string_view& rest : rests) {
    const std::string_view text = rest;
    const size_t at = find_first<stops_at_blanks>(text, sought, ' ') - telling;
    if (at < text.size() && at + size <= text.size() && (load<uint64_t>(text.data() + at) & mask) == word &&
        *(text.data() + at - 1) != escape && (!is_number || starts_number(text.front()))) [[likely]] {
      *values++ = {text.data(), at};
      rest = {text.data() + at + size, text.size() - at - size};
    } else {
      *values++ = take_carefully(step, rest);
    }
  }
}

void take_each(const TemplateStep& step, std::span<std::string_view> rests, std::string_view* values) {
  if (step.literal.empty() || step.literal.size() > sizeof(uint64_t)) {
    for (std::string_view& rest : rests) *values++ = take_carefully(step, rest);
  } else if (step.spans_blanks || step.literal[0] == ' ') {
    take_quickly<false>(step, rests, values);
  } else {
    take_quickly<true>(step, rests, values);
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
