// A part is a piece of a record, in padded memory. An empty part may say why it is empty by where it points.
#pragma once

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

inline std::string_view without_cr(std::string_view line) { return line.substr(0, line.size() - line.ends_with('\r')); }

inline std::string_view trim_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace hashcut
