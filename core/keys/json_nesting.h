// Finding the end of a JSON object or array without parsing it, in text that may come in pieces.
#pragma once

#include <cstddef>

namespace hashcut {

struct JsonNesting {
  // Goes through padded text that starts with or in a value. It stops behind the bracket that closes the value, at a
  // line feed or a NUL, or at `end`.
  const char* skip(const char* at, const char* end);

  // Follows the strings alone. Returns whether the byte is outside of any.
  bool is_outside_strings(char byte) {
    const bool was_inside = in_string;
    in_string ^= byte == '"' && !escaped;
    escaped = in_string && byte == '\\' && !escaped;
    return !was_inside && !in_string;
  }

  size_t depth = 0;
  bool in_string = false;
  bool escaped = false;
};

}  // namespace hashcut
