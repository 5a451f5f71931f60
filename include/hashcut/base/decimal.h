#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hashcut {

// A number that is exact to nine places, between -2^64 and 2^64.
struct Decimal {
  __extension__ using Billionths = __int128;
  static constexpr int64_t scale = 1000000000;
  static constexpr Billionths limit = (Billionths{1} << 64) * scale;

  constexpr Decimal() = default;
  template <std::integral Whole>
  constexpr Decimal(Whole whole) : billionths(Billionths{whole} * scale) {}  // NOLINT(google-explicit-constructor)

  static constexpr Decimal from_billionths(Billionths billionths) {
    Decimal decimal;
    decimal.billionths = billionths;
    return decimal;
  }
  // Such as "-1.5" or "2e-3", rounded half to even. Nothing if it is no number, or out of range.
  static std::optional<Decimal> parse(std::string_view text);

  // With no trailing zeros.
  std::string text() const;
  double approximately() const { return static_cast<double>(billionths) / scale; }
  bool is_in_range() const { return -limit < billionths && billionths < limit; }
  auto operator<=>(const Decimal&) const = default;

  Billionths billionths = 0;
};

}  // namespace hashcut
