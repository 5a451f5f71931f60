// Decimal numbers in text.
#pragma once

#include <hashcut/base/decimal.h>

#include "core/base/rows.h"
#include "core/keys/integer.h"

namespace hashcut {

struct RoundedDecimal {
  Decimal value;  // at its limit for a number that is out of range
  int residue;    // the sign of the number less `value`
};

// A sign, a point, an exponent and blanks around the number are allowed.
std::optional<RoundedDecimal> parse_decimal(std::string_view text);

inline Decimal decimal_of(Integer integer) {
  return integer.negative ? Decimal(static_cast<int64_t>(integer.bits)) : Decimal(integer.bits);
}

// Rounds half to even.
Decimal mean_of(Decimal sum, uint64_t count);

// A sum that is not final, with the number of its weights, as BILLIONTHS/COUNT. It may be out of a Decimal's range.
std::string print_partial_amount(Int128 billionths, uint64_t count);
std::optional<std::pair<Int128, uint64_t>> parse_partial_amount(std::string_view text);

// Writes at most `longest_printed_key` bytes to padded memory, and returns their end.
char* print_decimal(char* to, Decimal number);

}  // namespace hashcut
