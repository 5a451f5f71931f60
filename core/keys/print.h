// Keys as text. Each function writes to padded memory and returns the end of what it wrote.
#pragma once

#include <array>
#include <utility>

#include "core/keys/key_bytes.h"

namespace hashcut {

inline constexpr size_t longest_printed_key = 48;

// The digits of 0 to 9999, a byte each, as numbers.
extern const std::array<uint32_t, 10000> four_digits;

// Printing is a large share of an integer job, and this is several times faster than to_chars.
inline char* print_unsigned(char* to, uint64_t value) {
  constexpr uint64_t group = 100000000;
  constexpr uint64_t zeros = 0x3030303030303030;
  const auto digits_of = [](uint64_t part) {
    const auto narrow = static_cast<uint32_t>(part);
    return four_digits[narrow / 10000] | uint64_t{four_digits[narrow % 10000]} << 32;
  };
  const auto put_first = [&](uint64_t part) {
    const uint64_t digits = part < 10000 ? uint64_t{four_digits[part]} << 32 : digits_of(part);
    const auto skipped = static_cast<unsigned>(__builtin_ctzll(digits | uint64_t{1} << 56)) / 8;
    store(to, (digits | zeros) >> 8 * skipped);
    return to + 8 - skipped;
  };
  if (value < group) return put_first(value);
  const uint64_t high = value / group;
  to = put_first(high < group ? high : high / group);
  if (high >= group) store(std::exchange(to, to + 8), digits_of(high % group) | zeros);
  store(to, digits_of(value % group) | zeros);
  return to + 8;
}

inline char* print_integer(char* to, Integer integer) {
  *to = '-';
  return print_unsigned(to + integer.negative, integer.negative ? -integer.bits : integer.bits);
}

// A dotted quad, or IPv6 by RFC 5952.
char* print_address(char* to, Address address);

// An integer or address key, of any lane.
template <typename Key>
char* print_key(char* to, Key key, const KeyOptions& options);

// Each key of the batch, followed by `terminator`.
template <typename Key>
char* print_lines(char* to, const Rows<Key>& rows, const KeyOptions& options, char terminator);

}  // namespace hashcut
