// Keys as text. Each function writes to padded memory and returns the end of what it wrote.
#pragma once

#include <hashcut/keys/key_bytes.h>

namespace hashcut {

inline constexpr size_t longest_printed_key = 48;

// Eight digits at once, by halving the number three times in the lanes of one word. The result has no ASCII offset.
inline uint64_t spread_digits(uint64_t value) {
  const uint64_t fours = value / 10000 | (value % 10000) << 32;
  const uint64_t high_pairs = (fours * 10486 >> 20) & 0x0000007f0000007f;
  const uint64_t pairs = high_pairs | (fours - high_pairs * 100) << 16;
  const uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000f;
  return tens | (pairs - tens * 10) << 8;
}

// Printing is a large share of an integer job, and this is several times faster than to_chars.
inline char* print_unsigned(char* to, uint64_t value) {
  constexpr uint64_t base = 100000000;
  constexpr uint64_t zeros = 0x3030303030303030;
  const auto leading = [&](uint64_t part) {
    const uint64_t digits = spread_digits(part);
    const auto skipped = static_cast<unsigned>(std::countr_zero(digits | uint64_t{1} << 56)) / 8;
    store(to, (digits | zeros) >> 8 * skipped);
    to += 8 - skipped;
  };
  const auto whole = [&](uint64_t part) {
    store(to, spread_digits(part) | zeros);
    to += 8;
  };
  if (value < base) {
    leading(value);
    return to;
  }
  if (value < base * base) {
    leading(value / base);
  } else {
    leading(value / (base * base));
    whole(value / base % base);
  }
  whole(value % base);
  return to;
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
