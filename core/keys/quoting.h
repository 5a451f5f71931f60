// Keys as JSON strings, written piece by piece because a key may be a sixteenth of the budget.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

namespace hashcut {

using Append = std::function<void(std::string_view)>;

// What becomes of bytes that are not UTF-8: plain output keeps them, real JSON has U+FFFD.
enum class StrayBytes { keep, replace };

// Returns false if there were stray bytes.
bool write_json_string(std::string_view text, StrayBytes stray_bytes, const Append& append);

// Whether `text` would break a line of output that ends in `terminator`.
inline bool breaks_line(std::string_view text, char terminator) {
  return text.find(terminator) != std::string_view::npos ||
         (terminator == '\n' && text.find('\r') != std::string_view::npos);
}

// Undoes write_json_string with StrayBytes::keep, into `to`, which has room for `text`. Any other text, even another
// spelling of the same string, gives nothing.
std::optional<std::string_view> read_json_string(std::string_view text, char* to);

}  // namespace hashcut
