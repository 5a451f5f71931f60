// Decimal integers from -2^63 to 2^64 - 1.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace hashcut {

struct Integer {
  uint64_t bits = 0;  // two's complement
  bool negative = false;
  bool operator==(const Integer&) const = default;
};

// A sign, leading zeros and blanks around the number are allowed.
std::optional<Integer> parse_integer(std::string_view text);

enum IntegerForm : uint64_t { plain_integer = 0, negative_integer = 1, unusual_integer = 2 };

// The fast way for a batch of padded texts; both outputs have room for batch_capacity. It knows only digits after an
// optional minus, and leaves the rest, as `unusual_integer`, to parse_integer. Returns whether it has read them all,
// and all are from -2^31 to 2^32 - 1.
bool parse_integers(std::span<const std::string_view> texts, uint64_t* bits, uint64_t* forms);

}  // namespace hashcut
