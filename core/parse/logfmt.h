// Lines of `key=value key="a b"`.
#pragma once

#include <optional>
#include <string_view>

namespace hashcut {

struct LogfmtPair {
  std::string_view key;
  std::string_view value;  // without its quotes
  bool is_quoted;
};

// Takes the next pair off `rest`. Words that are no pair, such as a time in front, are passed over.
std::optional<LogfmtPair> take_logfmt_pair(std::string_view& rest);

// `room` is as long as the value.
std::string_view unescape_logfmt(std::string_view value, char* room);

}  // namespace hashcut
