#include "tools/cli/syntax/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

#include "core/base/text.h"

namespace hashcut::cli {
namespace {

template <typename Number>
std::optional<Number> entire(std::string_view text) {
  Number number{};
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

// Moves the decimal point in the text, since a double would round large counts.
std::optional<uint64_t> with_exponent(std::string_view text) {
  constexpr unsigned most_digits = 20;
  size_t mark = text.find_first_of("eE");
  if (mark == text.npos) return entire<uint64_t>(text);
  auto exponent = entire<unsigned>(text.substr(mark + 1));
  std::string digits(text.substr(0, mark));
  size_t decimals = 0;
  if (size_t point = digits.find('.'); point != digits.npos) {
    digits.erase(point, 1);
    decimals = digits.size() - point;
  }
  if (digits.empty() || !exponent || *exponent > most_digits || *exponent < decimals) return std::nullopt;
  return entire<uint64_t>(digits.append(*exponent - decimals, '0'));
}

std::optional<int> power_of_unit(std::string unit) {
  std::erase(unit, ' ');
  for (char& letter : unit) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (unit.empty() || unit == "b") return 0;
  size_t place = std::string_view("kmgt").find(unit.front());
  std::string rest = unit.substr(1);
  if (place == unit.npos || !(rest.empty() || rest == "b" || rest == "i" || rest == "ib")) return std::nullopt;
  return 10 * static_cast<int>(place + 1);
}

}  // namespace

uint64_t Value::whole(uint64_t least, uint64_t most) const {
  auto number = with_exponent(text);
  if (number && *number >= least && *number <= most) return *number;
  if (most != UINT64_MAX) throw wanted(fmt::format("a whole number from {} to {}", least, most));
  throw wanted(least == 0 ? "a whole number" : fmt::format("a whole number from {} up", least));
}

Decimal Value::decimal() const {
  if (const auto number = Decimal::parse(text)) return *number;
  throw wanted("a number between -2^64 and 2^64");
}

double Value::real() const {
  auto number = entire<double>(text);
  if (!number || !std::isfinite(*number)) throw wanted("a number");
  return *number;
}

double Value::rate() const {
  // Scaled in the text, so that 0.7% is the very same double as 0.007.
  auto number = entire<double>(text.ends_with('%') ? text.substr(0, text.size() - 1) + "e-2" : text);
  if (!number || !(*number > 0 && *number < 1)) throw wanted("a rate between 0 and 1, such as 0.01 or 1%");
  return *number;
}

uint64_t Value::size() const {
  size_t unit = std::min(text.find_first_not_of("0123456789."), text.size());
  auto number = entire<double>(std::string_view(text).substr(0, unit));
  auto power = power_of_unit(text.substr(unit));
  if (!number || !power || std::ldexp(*number, *power) >= 0x1p62) throw wanted("a size such as 256M or 1.5G");
  return static_cast<uint64_t>(std::ldexp(*number, *power));
}

const std::string& Value::path() const {
  if (text.empty()) throw wanted("a path");
  return text;
}

const std::string& Value::real_path() const {
  if (text == "-") throw wanted("a path");
  return path();
}

std::vector<Value> Value::list() const {
  std::vector<Value> items{{label, ""}};
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ',') {
      items.push_back({label, ""});
      continue;
    }
    if (text.compare(at, 2, "\\,") == 0) ++at;
    items.back().text += text[at];
  }
  return items;
}

size_t Value::place_among(const std::vector<std::string_view>& names) const {
  auto found = std::ranges::find(names, text);
  if (found == names.end()) throw wanted(alternatives(names));
  return found - names.begin();
}

Error Value::wanted(std::string_view expectation) const {
  return usage_error(fmt::format("{} must be {}, not {}", label, expectation, excerpt(text)));
}

std::string alternatives(const std::vector<std::string_view>& names) {
  std::string text;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 < names.size() ? ", " : " or ";
    text += names[i];
  }
  return text;
}

}  // namespace hashcut::cli
