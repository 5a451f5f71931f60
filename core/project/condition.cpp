#include "core/project/condition.h"

#include <charconv>

#include "core/keys/parts.h"

namespace hashcut {
namespace {

using Test = Condition::Test;

template <typename Value>
int sign_of_difference(Value left, Value right) {
  return (left > right) - (left < right);
}

std::optional<double> approximately(std::string_view text) {
  text = trim_blanks(text);
  double number = 0;
  const bool is_read = std::from_chars(text.begin() + text.starts_with('+'), text.end(), number).ec == std::errc();
  return is_read ? std::optional(number) : std::nullopt;
}

}  // namespace

ConditionCheck::ConditionCheck(const Condition& condition, const Plan& plan) : condition_(condition) {
  if (condition.test == Test::matches) pattern_.emplace(condition.value, plan.regex_memory);
  bound_ = parse_decimal(condition.value).value_or(bound_);
}

void ConditionCheck::apply(std::span<const std::string_view> parts, uint8_t* passes) {
  const bool wanted = condition_.equal;
  if (pattern_) {
    for (size_t i = 0; i < parts.size(); ++i) passes[i] = passes[i] != 0 && pattern_->finds(parts[i]) == wanted;
  } else if (const std::string_view value = condition_.value; condition_.test == Test::equals) {
    for (size_t i = 0; i < parts.size(); ++i) passes[i] &= (parts[i] == value) == wanted;
  } else {
    compare_numbers(parts, passes);
  }
}

void ConditionCheck::compare_numbers(std::span<const std::string_view> parts, uint8_t* passes) const {
  const Test test = condition_.test;
  // By the sign of the part less the bound.
  const bool holds[] = {test == Test::less || test == Test::at_most, test == Test::at_most || test == Test::at_least,
                        test == Test::greater || test == Test::at_least};
  const bool wanted = condition_.equal;
  uint64_t bits[batch_capacity], forms[batch_capacity];
  parse_integers(parts, bits, forms);
  // Whole numbers are below the bound up to `first`, and above it from `end` on.
  const Int128 bound = 2 * bound_.value.billionths + bound_.residue, step = 2 * Decimal::scale;
  const Int128 first = bound <= 0 ? 0 : (bound + step - 1) / step, end = bound < 0 ? 0 : bound / step + 1;
  const bool is_in_reach = end <= UINT64_MAX;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (forms[i] == plain_integer && is_in_reach) [[likely]] {
      passes[i] &= holds[(bits[i] >= static_cast<uint64_t>(first)) + (bits[i] >= static_cast<uint64_t>(end))] == wanted;
    } else if (passes[i] != 0) {
      const auto number = parse_decimal(parts[i]);
      passes[i] = (number && holds[1 + compare(parts[i], *number)]) == wanted;
    }
  }
}

int ConditionCheck::compare(std::string_view text, RoundedDecimal number) const {
  const int sign = sign_of_difference(std::pair(number.value, number.residue), std::pair(bound_.value, bound_.residue));
  if (sign != 0 || number.residue == 0) return sign;
  // Both are out of range, or differ only past the ninth place.
  const auto left = approximately(text), right = approximately(condition_.value);
  return left && right ? sign_of_difference(*left, *right) : 0;
}

}  // namespace hashcut
