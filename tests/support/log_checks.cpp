#include <fmt/format.h>
#include <hashcut/base/error.h>
#include <re2/re2.h>

#include "core/keys/decimal.h"
#include "core/keys/parts.h"
#include "core/keys/time_text.h"
#include "core/parse/log_format.h"
#include "tests/support/parser_checks.h"

namespace hashcut::test {
namespace {

// The digits of the number times 10^9, rounded half to even; nothing if there are more than 40.
std::optional<std::string> scaled_digits(std::string digits, int64_t shift) {
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty() || -shift > std::ssize(digits)) return "0";
  if (shift + std::ssize(digits) > 40) return std::nullopt;
  if (shift >= 0) return digits + std::string(shift, '0');
  std::string kept = '0' + digits.substr(0, digits.size() + shift), dropped = digits.substr(digits.size() + shift);
  dropped.erase(dropped.find_last_not_of('0') + 1);
  bool carries = dropped > "5" || (dropped == "5" && (kept.back() - '0') % 2 == 1);
  for (auto digit = kept.rbegin(); carries; ++digit) {
    carries = *digit == '9';
    *digit = carries ? '0' : static_cast<char>(*digit + 1);
  }
  return kept.substr(std::min(kept.find_first_not_of('0'), kept.size() - 1));
}

std::optional<std::string> take_naively(const TemplateStep& step, std::optional<std::string>& rest) {
  if (!rest) return std::nullopt;
  std::string text = *std::exchange(rest, std::nullopt);
  if (step.is_number) text.erase(0, text.find_first_not_of(' '));
  if (step.is_number && text.find_first_of("0123456789+-") != 0) return std::nullopt;
  if (text.empty() && !step.literal.empty()) return std::nullopt;
  bool escaped = false;
  for (size_t at = 0; at < text.size(); escaped = !escaped && text[at] == '\\', ++at) {
    const std::string ahead = text.substr(at, step.literal.size());
    const bool is_literal = !ahead.empty() && step.literal.starts_with(ahead) && !(escaped && text[at] == '"');
    if (is_literal && ahead == step.literal) rest = text.substr(at + ahead.size());
    if (is_literal || (text[at] == ' ' && !step.spans_blanks)) return text.substr(0, at);
  }
  return text;
}

std::string check_line(const LogFormat& format, std::string_view line) {
  const std::string padded = std::string(key_padding, '\\') + std::string(line) + std::string(key_padding, '"');
  line = std::string_view(padded).substr(key_padding, line.size());
  for (const LogTemplate& model : format.templates) {
    std::string_view rest = line, value;
    std::optional<std::string> naive_rest(line);
    for (const TemplateStep& step : model.steps) {
      take_variables(step, {&rest, 1}, &value);
      const auto wanted = take_naively(step, naive_rest);
      if (value != wanted.value_or("") || (!wanted && is_there(value))) {
        return fmt::format("{}: '{}' before '{}' in '{}'", format.name, value, step.literal, line);
      }
    }
  }
  for (const std::string& name : format.names()) {
    const std::vector<LogSplitter::Wanted> wanted{{name, 0}};
    const LogSplitter splitter(format, wanted);
    const std::string_view part = name == "duration" ? "" : splitter.part_of(line);
    if (!part.empty() && (part.begin() < line.begin() || part.end() > line.end()))
      return name + " lies outside its line";
  }
  return {};
}

}  // namespace

std::string check_decimal(std::string_view text) {
  static const RE2 syntax(R"([ \t]*([-+]?)(\d*)(?:\.(\d*))?(?:[eE]([-+]?\d+))?[ \t]*)", RE2::Latin1);
  std::string sign, whole, fraction, exponent;
  const bool is_number =
      RE2::FullMatch(std::string(text), syntax, &sign, &whole, &fraction, &exponent) && !(whole + fraction).empty();
  if (parse_decimal(text).has_value() != is_number) return fmt::format("whether '{}' is a number", text);
  if (!is_number) return {};
  const auto power = static_cast<int64_t>(std::clamp(std::strtod(exponent.c_str(), nullptr), -1e6, 1e6));
  auto wanted = scaled_digits(whole + fraction, power + 9 - std::ssize(fraction));
  const std::string limit = fmt::to_string(Decimal::limit);
  if (wanted && std::pair(wanted->size(), *wanted) >= std::pair(limit.size(), limit)) wanted.reset();
  const auto number = Decimal::parse(text);
  if (!wanted || !number) return wanted.has_value() == number.has_value() ? "" : fmt::format("the range of {}", text);
  const std::string got = fmt::to_string(number->billionths), printed = number->text();
  if (got != (sign == "-" && wanted != "0" ? "-" : "") + *wanted) return fmt::format("{} as {} billionths", text, got);
  const bool is_tidy = !printed.contains('.') || (printed.back() != '0' && printed.back() != '.');
  return is_tidy && Decimal::parse(printed) == number ? "" : fmt::format("{} is printed as {}", text, printed);
}

std::string check_time(std::string_view text) {
  parse_leading_time(text, "%d/%m/%y %H:%M:%S.%f %z");
  parse_span(text);
  const auto time = parse_leading_time(text);
  if (!time) return {};
  const auto alone = parse_leading_time(std::string(text.substr(0, time->size)));
  const auto clock = time->clock_seconds(time->year.value_or(2024));
  if (!alone || alone->clock_seconds(alone->year.value_or(2024)) != clock || alone->offset != time->offset) {
    return fmt::format("'{}' depends on what follows it", text);
  }
  if (!clock) return {};
  const int offset = time->offset.value_or(0);
  const std::string printed = print_time(*clock - offset, offset);
  const auto again = parse_leading_time(printed);
  const bool is_same = again && again->clock_seconds(again->year.value_or(0)) == clock && again->offset == offset;
  return is_same ? "" : fmt::format("'{}' is printed as {}", text, printed);
}

std::string check_template(std::string_view text) {
  const size_t end = std::min(text.find('\n'), text.size());
  const std::string_view line = text.substr(std::min(end + 1, text.size()));
  for (const LogFormat& format : known_log_formats()) {
    if (std::string mistake = check_line(format, line); !mistake.empty()) return mistake;
  }
  try {
    return check_line({"template", {LogTemplate::from_nginx(text.substr(0, end))}}, line);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace hashcut::test
