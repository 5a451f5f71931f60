#include "core/reconcile/json_values.h"

#include <charconv>
#include <utility>

#include "core/keys/json_nesting.h"
#include "core/keys/json_token.h"

namespace hashcut {
namespace {

constexpr size_t none = Bytes::npos;

// These two give 0 if it does not end.
size_t size_of_string(Bytes text) {
  for (size_t quote = text.find('"', 1); quote != none; quote = text.find('"', quote + 1)) {
    size_t backslashes = 0;
    while (text[quote - 1 - backslashes] == '\\') ++backslashes;
    if (backslashes % 2 == 0) return quote + 1;
  }
  return 0;
}

size_t size_of_nested(Bytes text) {
  JsonNesting nesting;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at < end; ++at) {
    at = nesting.skip(at, end);
    if (nesting.depth == 0) return between(text.data(), at).size();
  }
  return 0;
}

size_t size_of_literal(Bytes text) {
  const auto ends_it = [](char byte) { return byte == ',' || byte == '}' || byte == ']' || is_json_space(byte); };
  return static_cast<size_t>(std::ranges::find_if(text, ends_it) - text.begin());
}

std::optional<uint32_t> take_code_unit(Bytes& text) {
  uint32_t unit = 0;
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  if (std::from_chars(text.data() + 2, text.data() + 6, unit, 16).ptr != text.data() + 6) return std::nullopt;
  text.remove_prefix(6);
  return unit;
}

// `text` starts with a backslash.
std::optional<uint32_t> take_escape(Bytes& text) {
  if (const size_t letter = Bytes("\"\\/nrtbf").find(text[1]); letter != none) {
    text.remove_prefix(2);
    return static_cast<uint32_t>("\"\\/\n\r\t\b\f"[letter]);
  }
  const auto unit = take_code_unit(text);
  Bytes rest = text;
  const uint32_t low = take_code_unit(rest).value_or(0);
  if (!unit || *unit >> 10 != 0x36 || low >> 10 != 0x37) return unit;
  text = rest;
  return 0x10000 + ((*unit & 0x3ff) << 10 | (low & 0x3ff));
}

char* put_utf8(char* to, uint32_t code) {
  const unsigned trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  *to++ = static_cast<char>((trailing == 0 ? 0 : 0xff80 >> trailing) | code >> 6 * trailing);
  for (unsigned i = trailing; i-- > 0;) *to++ = static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
  return to;
}

}  // namespace

inline bool JsonChildren::take_byte(char wanted) {
  while (!rest_.empty() && is_json_space(rest_.front())) rest_.remove_prefix(1);
  const bool is_there = rest_.starts_with(wanted);
  rest_.remove_prefix(is_there);
  return is_there;
}

inline Bytes JsonChildren::take_value() {
  while (!rest_.empty() && is_json_space(rest_.front())) rest_.remove_prefix(1);
  const size_t size = rest_.starts_with('"') ? size_of_string(rest_)
                      : are_in(rest_)        ? size_of_nested(rest_)
                                             : size_of_literal(rest_);
  return std::exchange(rest_, rest_.substr(size)).substr(0, size);
}

std::optional<JsonChildren::Child> JsonChildren::next() {
  const bool is_first = !std::exchange(has_begun_, true);
  rest_.remove_prefix(is_first);
  if (take_byte(closer_)) {
    has_ended_well_ = std::ranges::all_of(rest_, is_json_space);
    return std::nullopt;
  }
  if (!is_first && !take_byte(',')) return std::nullopt;
  Child child;
  if (closer_ == '}') {
    child.name = take_value();
    if (!child.name.starts_with('"') || !take_byte(':')) return std::nullopt;
  }
  child.value = take_value();
  return child.value.empty() ? std::nullopt : std::optional(child);
}

char* put_json_text(char* to, Bytes string, bool marks_quotes) {
  Bytes text = string.substr(1, string.size() - 2);
  for (size_t escape = 0; (escape = text.find('\\')) != none;) {
    to = put_padded(to, text.substr(0, escape));
    text.remove_prefix(escape);
    if (const auto code = take_escape(text)) {
      if (marks_quotes && (*code == '"' || *code == '\\')) *to++ = '\\';
      to = put_utf8(to, *code);
    } else {
      *to++ = '\\';
      text.remove_prefix(1);
    }
  }
  return put_padded(to, text);
}

Bytes shortest_json_literal(Bytes literal) {
  if (!literal.ends_with('0') || !literal.contains('.') || literal.find_first_of("eE") != none) return literal;
  literal = literal.substr(0, literal.find_last_not_of('0') + 1);
  return literal.substr(0, literal.size() - literal.ends_with('.'));
}

}  // namespace hashcut
