// The strings, numbers and literals of JSON, as they are written in a padded record.
#pragma once

#include "core/keys/parts.h"

namespace hashcut {

inline bool is_json_space(char byte) { return is_blank(byte) || byte == '\r' || byte == '\n'; }

// Whether a token is a number, `true`, `false` or `null`. Converting it to find out would be slow.
[[gnu::always_inline]] inline bool is_json_literal(std::string_view token) {
  // Most are short whole numbers, whose lengths a loop would mispredict.
  if (const uint64_t word = load<uint64_t>(token.data()) ^ 0x3030303030303030;
      token.size() - 1 < 8 && token.front() != '0') {
    if (((word | (word + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0) << (64 - 8 * token.size()) == 0) return true;
  }
  const char* at = token.data() + (token.front() == '-');
  const auto digits = [&at] {
    const char* const first = at;
    while (is_digit(*at)) ++at;
    return at != first;
  };
  if (*at == '0') {
    ++at;
  } else if (!digits()) {
    // Python, JavaScript, Go and C write numbers that JSON lacks.
    const std::string_view word = token.substr(token.front() == '-' || token.front() == '+');
    return token == "true" || token == "false" || token == "null" || word == "NaN" || word == "Infinity" ||
           word == "Inf" || word == "nan" || word == "inf";
  }
  if (*at == '.' && (++at, !digits())) return false;
  if (to_lower(*at) == 'e') {
    at += at[1] == '+' || at[1] == '-' ? 2 : 1;
    if (!digits()) return false;
  }
  return at == token.data() + token.size();
}

// The part that a string with no escape or a literal stands for.
inline std::string_view json_token_text(std::string_view token) {
  if (token.front() == '"') return token.substr(1, token.size() - 2);
  return token == "null" ? gap_part(Gap::empty) : token;
}

}  // namespace hashcut
