// Keys as JSON strings, written piece by piece because a key may be a sixteenth of the budget.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string_view>

namespace hashcut {

using Append = std::function<void(std::string_view)>;

// What becomes of bytes that are not UTF-8: plain output keeps them, real JSON has U+FFFD.
enum class StrayBytes { keep, replace };

// Returns false if there were stray bytes.
bool write_json_string(std::string_view text, StrayBytes stray_bytes, const Append& append);

// Where keys come from, which says what they can hold.
enum class KeyOrigin { lines, raw_lines, raw_counts, cells };

// What would break a line of output that ends in `terminator`.
inline std::string_view line_breaks(char terminator) {
  using namespace std::string_view_literals;
  return terminator == '\n' ? "\n\r"sv : "\0"sv;
}

// Undoes write_json_string with StrayBytes::keep, into `to`, which has room for `text`. Any other text, even another
// spelling of the same string, gives nothing.
std::optional<std::string_view> read_json_string(std::string_view text, char* to);

// Text is written as a JSON string if it holds one of some `specials`, or if it could be taken for text that was. Then
// no two texts are written alike. This says whether `text` is such a string.
bool is_quoted(std::string_view text, std::string_view specials);

inline bool needs_quotes(std::string_view text, std::string_view specials) {
  const auto occurs = [&](char special) { return text.contains(special); };
  return std::ranges::any_of(specials, occurs) || (text.starts_with('"') && is_quoted(text, specials));
}

// The specials of a part that is joined to others.
inline constexpr std::string_view part_breaks = "\t";

// A key of several parts as filter files and `split` hash it: only a part that holds a tab is a JSON string. It is
// written to `to`, which has room for `key`.
std::string_view stored_spelling(std::string_view key, char* to);

}  // namespace hashcut
