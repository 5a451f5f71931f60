// One result as a line of output. `text` is the key as it is printed.
#pragma once

#include <hashcut/keys/key_options.h>

#include <cstdint>
#include <string_view>

#include "core/keys/quoting.h"

namespace hashcut {

struct ResultStyle {
  // Whether a text key is printed as a JSON string. Whole lines are printed as they are, except that `--counted` must
  // get back every key from a count.
  bool quotes(std::string_view text) const {
    if (origin == KeyOrigin::cells) return needs_quotes(text, line_breaks(terminator));
    if (origin == KeyOrigin::raw_counts && text.find(terminator) != std::string_view::npos) return true;
    return counts && ((origin == KeyOrigin::lines && terminator == '\n' && text.ends_with('\r')) ||
                      (text.starts_with('"') && is_quoted(text, line_breaks(terminator))));
  }

  KeyOptions keys;
  bool counts = false;
  KeyOrigin origin = KeyOrigin::lines;
  char terminator = '\n';
  bool joined = false;  // keys have several parts
};

void write_plain_line(std::string_view text, uint64_t count, const ResultStyle& style, const Append& append);
void write_json_line(std::string_view text, uint64_t count, const ResultStyle& style, const Append& append);

// Passes on tabs and line ends, and escapes all else that a terminal would obey.
void write_for_terminal(std::string_view text, const Append& append);

}  // namespace hashcut
