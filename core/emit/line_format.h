// One result as a line of output. `text` is the key as it is printed.
#pragma once

#include <hashcut/keys/key_options.h>

#include <cstdint>
#include <string_view>

#include "core/keys/quoting.h"

namespace hashcut {

struct ResultStyle {
  KeyOptions keys;
  bool counts = false;
  bool may_break_lines = false;  // keys come from a format in which they can hold a line break
  char terminator = '\n';
};

void write_plain_line(std::string_view text, uint64_t count, const ResultStyle& style, const Append& append);
void write_json_line(std::string_view text, uint64_t count, const ResultStyle& style, const Append& append);

// Passes on tabs and line ends, and escapes all else that a terminal would obey.
void write_for_terminal(std::string_view text, const Append& append);

}  // namespace hashcut
