// A part is a piece of a record, in padded memory. An empty part may say why it is empty by where it points.
#pragma once

#include <algorithm>
#include <string_view>

#include "core/base/bytes.h"

namespace hashcut {

enum class Gap {
  empty,
  absent,     // the record has no such field or member
  broken,     // the record cannot be parsed
  unmatched,  // the regular expression found nothing
};

inline constexpr char gap_markers[3 * key_padding] = {};

constexpr std::string_view gap_part(Gap gap) {
  const char* marker = gap_markers + key_padding + static_cast<size_t>(gap);
  return {marker, marker};
}
inline bool is_gap(std::string_view part, Gap gap) { return part.data() == gap_part(gap).data(); }

inline bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }
inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
inline char to_lower(char byte) { return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + ('a' - 'A')) : byte; }

inline bool is_letter(char byte) { return to_lower(byte) >= 'a' && to_lower(byte) <= 'z'; }

// Whether the record has the part, if only as an empty one.
inline bool is_there(std::string_view part) {
  return !is_gap(part, Gap::absent) && !is_gap(part, Gap::broken) && !is_gap(part, Gap::unmatched);
}

inline std::string_view take_digits(std::string_view& text) {
  size_t size = 0;
  while (size < text.size() && is_digit(text[size])) ++size;
  const std::string_view digits = text.substr(0, size);
  text.remove_prefix(size);
  return digits;
}

// Whether an odd number of backslashes stands in front of `at`.
inline bool is_escaped(std::string_view text, size_t at) {
  size_t backslashes = 0;
  while (backslashes < at && text[at - 1 - backslashes] == '\\') ++backslashes;
  return backslashes % 2 == 1;
}

// The offset of the quote that closes a field whose text starts `rest`, or its size.
inline size_t closing_quote(std::string_view rest) {
  size_t at = rest.find('"');
  while (at != std::string_view::npos && is_escaped(rest, at)) at = rest.find('"', at + 1);
  return std::min(at, rest.size());
}

inline std::string_view without_cr(std::string_view line) { return line.substr(0, line.size() - line.ends_with('\r')); }

inline std::string_view trim_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace hashcut
