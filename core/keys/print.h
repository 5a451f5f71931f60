// Keys as text. Each function writes to padded memory and returns the end of what it wrote.
#pragma once

#include <hashcut/keys/key_bytes.h>

#include <array>

namespace hashcut {

inline constexpr size_t longest_printed_key = 48;

// "0000" to "9999".
extern const std::array<uint32_t, 10000> four_digits;

// Printing is a large share of an integer job, and four digits a step is several times faster than to_chars.
template <int groups = 5>
inline char* print_unsigned(char* to, uint64_t value) {
  if constexpr (groups > 1) {
    if (value >= 10000) {
      to = print_unsigned<groups - 1>(to, value / 10000);
      store(to, four_digits[value % 10000]);
      return to + 4;
    }
  }
  const uint32_t digits = four_digits[value];
  const auto zeros = static_cast<unsigned>(__builtin_ctz((digits & 0x0f0f0f0f) | 1U << 24)) / 8;
  store(to, digits >> 8 * zeros);
  return to + 4 - zeros;
}

inline char* print_integer(char* to, Integer integer) {
  *to = '-';
  return print_unsigned(to + integer.negative, integer.negative ? -integer.bits : integer.bits);
}

// A dotted quad, or IPv6 by RFC 5952.
char* print_address(char* to, Address address);

// An integer or address key.
char* print_key(char* to, Bytes key, const KeyOptions& options);
char* print_key(char* to, Number key, const KeyOptions& options);

// Each key of the batch, followed by `terminator`.
char* print_lines(char* to, const Entries<Number>& numbers, const KeyOptions& options, char terminator);

}  // namespace hashcut
