// Finding the columns of a file from its first records.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/parse/chunk.h"
#include "core/parse/record_format.h"

namespace hashcut {

// A header, with any title rows, lies within this many bytes.
inline constexpr size_t header_limit = 128 * 1024;
inline constexpr std::string_view w3c_directive = "#Fields:";

struct Header {
  Layout layout;
  size_t size = 0;      // with the title rows and the line ending
  std::string columns;  // the names in a form that is equal for equal headers; empty unless the file is CSV
};

// `head` is the start of a file, in padded memory, and `complete` says that no more of it can be had. These give
// nothing if they need more, and throw an Error that lacks the file's name, or a RecordError within `head`.
std::optional<bool> has_bare_cr_line_ends(std::string_view head, bool complete);
std::optional<bool> is_w3c_log(std::string_view head, bool complete);
std::optional<Header> find_header(std::string_view head, bool complete, const RecordFormat& format);

// `text` starts with a `#Fields:` line, or is empty for what comes before the first.
Layout w3c_layout(std::string_view text, const RecordFormat& format);

}  // namespace hashcut
