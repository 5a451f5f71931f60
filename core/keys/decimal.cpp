#include "core/keys/decimal.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/keys/parts.h"
#include "core/keys/print.h"

namespace hashcut {
namespace {

constexpr int64_t places = 9;
constexpr int64_t largest_exponent = int64_t{1} << 40;  // more than any text has digits

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
  return negative;
}

std::optional<int64_t> read_exponent(std::string_view text) {
  if (text.empty()) return 0;
  if (to_lower(text.front()) != 'e') return std::nullopt;
  text.remove_prefix(1);
  const bool negative = take_sign(text);
  const std::string_view digits = take_digits(text);
  if (digits.empty() || !text.empty()) return std::nullopt;
  int64_t exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), largest_exponent);
  return negative ? -exponent : exponent;
}

// The first `kept` digits, with zeros behind them if there are too few, rounded by the others.
RoundedDecimal round_digits(std::string_view whole, std::string_view fraction, int64_t kept) {
  Int128 value = 0;
  int first_dropped = 0;
  bool has_more = false;
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      if (kept > 0) value = std::min(value * 10 + (digit - '0'), Decimal::limit);
      if (kept == 0) first_dropped = digit - '0';
      has_more |= kept < 0 && digit != '0';
      --kept;
    }
  }
  for (; kept > 0 && value != 0 && value < Decimal::limit; --kept) value *= 10;
  if (value >= Decimal::limit) return {Decimal::from_billionths(Decimal::limit), 1};
  const bool rounds_up = first_dropped > 5 || (first_dropped == 5 && (has_more || (value & 1) != 0));
  const bool is_exact = first_dropped == 0 && !has_more;
  return {Decimal::from_billionths(value + rounds_up), is_exact ? 0 : rounds_up ? -1 : 1};
}

}  // namespace

std::optional<RoundedDecimal> parse_decimal(std::string_view text) {
  text = trim_blanks(text);
  const bool negative = take_sign(text);
  const std::string_view whole = take_digits(text);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_digits(text);
  }
  const std::optional<int64_t> exponent = read_exponent(text);
  if (!exponent || (whole.empty() && fraction.empty())) return std::nullopt;
  const RoundedDecimal size = round_digits(whole, fraction, std::ssize(whole) + *exponent + places);
  return negative ? RoundedDecimal{Decimal::from_billionths(-size.value.billionths), -size.residue} : size;
}

Decimal mean_of(Decimal sum, uint64_t count) {
  const Int128 size = sum.billionths < 0 ? -sum.billionths : sum.billionths;
  Int128 mean = size / count;
  const Int128 twice_the_rest = 2 * (size - mean * count);
  mean += twice_the_rest > count || (twice_the_rest == count && (mean & 1) != 0);
  return Decimal::from_billionths(sum.billionths < 0 ? -mean : mean);
}

std::string print_partial_amount(Int128 billionths, uint64_t count) { return fmt::format("{}/{}", billionths, count); }

std::optional<std::pair<Int128, uint64_t>> parse_partial_amount(std::string_view text) {
  constexpr size_t most_digits = 38;
  const bool negative = take_sign(text);
  const std::string_view digits = take_digits(text);
  const auto count = text.starts_with('/') ? parse_integer(text.substr(1)) : std::nullopt;
  if (!count || count->bits == 0 || digits.size() > most_digits) return std::nullopt;
  Int128 billionths = 0;
  for (const char digit : digits) billionths = billionths * 10 + (digit - '0');
  return std::pair(negative ? -billionths : billionths, count->bits);
}

char* print_decimal(char* to, Decimal number) {
  *to = '-';
  to += number.billionths < 0;
  const auto size = static_cast<Uint128>(number.billionths < 0 ? -number.billionths : number.billionths);
  // Only a division of 64 bits becomes a multiplication.
  const auto whole =
      size >> 64 == 0 ? static_cast<uint64_t>(size) / Decimal::scale : static_cast<uint64_t>(size / Decimal::scale);
  const uint64_t fraction = static_cast<uint64_t>(size) - whole * Decimal::scale;
  char* const point = print_unsigned(to, whole);
  if (fraction == 0) return point;
  // The point takes the place of a leading 1, which keeps the zeros behind it.
  char* end = print_unsigned(point, Decimal::scale + fraction);
  *point = '.';
  while (end[-1] == '0') --end;
  return end;
}

std::optional<Decimal> Decimal::parse(std::string_view text) {
  const auto number = parse_decimal(text);
  return number && number->value.is_in_range() ? std::optional(number->value) : std::nullopt;
}

std::string Decimal::text() const {
  char digits[longest_printed_key + key_padding];
  return {digits, print_decimal(digits, *this)};
}

}  // namespace hashcut
