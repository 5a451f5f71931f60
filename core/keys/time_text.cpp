#include "core/keys/time_text.h"

#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <climits>
#include <ctime>

#include "core/keys/parts.h"

namespace hashcut {
namespace {

namespace chrono = std::chrono;

constexpr size_t longest_formatted_time = 127;

// Each step takes its piece off the text, and returns whether it was there.
class TimeParser {
 public:
  explicit TimeParser(std::string_view text) : size_(text.size()), rest_(text) {}

  std::optional<WrittenTime> parse() {
    const bool is_read = is_letter(peek(0))                       ? syslog()
                         : peek(2) == '/'                         ? access_log()
                         : is_digit(peek(8)) && is_digit(peek(4)) ? epoch()
                                                                  : iso();
    const bool has_twelve_hours = starts_with_word(" AM") || starts_with_word(" PM");
    if (!is_read || is_digit(peek(0)) || is_letter(peek(0)) || has_twelve_hours) return std::nullopt;
    time_.size = size_ - rest_.size();
    return time_;
  }

 private:
  char peek(size_t ahead) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }
  bool starts_with_word(std::string_view word) const {
    return rest_.starts_with(word) && !is_letter(peek(word.size()));
  }

  bool skip(size_t size) {
    rest_.remove_prefix(size);
    return true;
  }
  bool take(char byte) { return peek(0) == byte && skip(1); }

  template <typename Whole>
  bool number(size_t digits, Whole& value) {
    value = 0;
    for (size_t i = 0; i < digits; ++i) {
      if (!is_digit(peek(i))) return false;
      value = value * 10 + (peek(i) - '0');
    }
    return skip(digits);
  }

  bool year() { return number(4, time_.year.emplace()); }

  // Returns its number, from 1, among `names` of three letters; or 0.
  unsigned name(std::string_view names) {
    for (unsigned at = 0; at < names.size(); at += 3) {
      if (peek(0) == names[at] && peek(1) == names[at + 1] && peek(2) == names[at + 2] && skip(3)) return at / 3 + 1;
    }
    return 0;
  }

  bool month() { return (time_.month = name("JanFebMarAprMayJunJulAugSepOctNovDec")) != 0; }

  void fraction(bool may_follow_comma) {
    if (is_digit(peek(1)) && (take('.') || (may_follow_comma && take(',')))) take_digits(rest_);
  }

  bool clock(bool has_colons) {
    int hour = 0, minute = 0, second = 0;
    if (!number(2, hour) || (has_colons && !take(':')) || !number(2, minute)) return false;
    if (has_colons ? take(':') : is_digit(peek(0))) {
      if (!number(2, second)) return false;
      fraction(true);
    }
    // A leap second belongs to its minute.
    time_.second = hour * 3600 + minute * 60 + std::min(second, 59);
    return hour < 24 && minute < 60 && second <= 60;
  }

  // It may be missing. After a blank, -10 needs its minutes to be told from a number that merely follows.
  bool zone() {
    if (take('Z') || take('z') || ((starts_with_word(" UTC") || starts_with_word(" GMT")) && skip(4))) time_.offset = 0;
    TimeParser ahead = *this;
    const bool is_apart = ahead.take(' '), is_west = ahead.take('-');
    int hours = 0, minutes = 0;
    if ((!is_west && !ahead.take('+')) || !ahead.number(2, hours)) return true;
    if (is_digit(ahead.peek(1))) ahead.take(':');
    if (!ahead.number(2, minutes) && is_apart && is_west && hours > 9) return true;
    const bool goes_on =
        is_digit(ahead.peek(0)) || is_letter(ahead.peek(0)) || (ahead.peek(0) == '.' && is_digit(ahead.peek(1)));
    if (hours > 23 || minutes > 59 || goes_on) return is_apart;
    time_.offset = (hours * 3600 + minutes * 60) * (is_west ? -1 : 1);
    rest_ = ahead.rest_;
    return true;
  }

  bool iso() {
    const char dash = peek(4);
    const bool has_dashes = dash == '-' || dash == '/';
    const auto then = [&](unsigned& value) { return (!has_dashes || take(dash)) && number(2, value); };
    if (!year() || !then(time_.month) || !then(time_.day)) return false;
    if (take('T') || take('t')) return clock(peek(2) == ':') && zone();
    // A clock that is not understood must not leave the date for midnight.
    size_t gap = 1;
    while (gap < 3 && (peek(gap) == ' ' || peek(gap) == '-')) ++gap;
    const bool has_dots = is_digit(peek(gap + 1)) && peek(gap + 2) == '.' && peek(gap + 5) == '.' &&
                          peek(gap + 8) != '.' && !is_digit(peek(gap + 8));
    const bool has_clock = is_digit(peek(gap)) && (peek(gap + 1) == ':' || peek(gap + 2) == ':' || has_dots);
    return has_dashes && (!has_clock || (skip(gap) && clock(true) && zone()));
  }

  bool access_log() {
    return number(2, time_.day) && take('/') && month() && take('/') && year() && (take(':') || take(' ')) &&
           clock(true) && zone();
  }

  bool syslog() {
    const bool has_weekday = name("MonTueWedThuFriSatSun") != 0 && take(' ');
    if (!month() || !take(' ')) return false;
    take(' ');
    if (!number(is_digit(peek(1)) ? 2 : 1, time_.day) || !take(' ') || !clock(true)) return false;
    const bool has_year = has_weekday || (rest_.starts_with(" 20") && is_digit(peek(4)) && is_digit(peek(3)) &&
                                          (peek(5) == ' ' || peek(5) == '\0'));
    return !has_year || (take(' ') && year());
  }

  bool epoch() {
    std::string_view ahead = rest_;
    const size_t digits = take_digits(ahead).size();
    if (digits < 9 || digits > 19 || digits % 3 == 2) return false;
    number(9 + digits % 3, time_.second);
    rest_ = ahead;
    fraction(false);
    time_.year = 1970;
    time_.offset = 0;
    return true;
  }

  size_t size_;
  std::string_view rest_;
  WrittenTime time_;
};

}  // namespace

std::optional<int64_t> WrittenTime::clock_seconds(int in_year) const {
  const chrono::year_month_day date{chrono::year(in_year), chrono::month(month), chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return chrono::sys_days(date).time_since_epoch().count() * seconds_a_day + second;
}

std::optional<WrittenTime> parse_leading_time(std::string_view text) { return TimeParser(text).parse(); }

std::optional<WrittenTime> parse_leading_time(std::string_view text, const std::string& format) {
  char copy[longest_formatted_time + 1];
  copy[text.copy(copy, longest_formatted_time)] = '\0';
  std::tm fields{.tm_mday = 1, .tm_year = INT_MIN, .tm_gmtoff = LONG_MIN};
  const size_t fraction = format.find("%f");
  const char* end =
      strptime(copy, fraction == format.npos ? format.c_str() : format.substr(0, fraction).c_str(), &fields);
  if (end != nullptr && fraction != format.npos) {
    while (is_digit(*end)) ++end;
    end = strptime(end, format.c_str() + fraction + 2, &fields);
  }
  if (end == nullptr || is_digit(*end) || fields.tm_year > 9999 - 1900) return std::nullopt;
  WrittenTime time{.month = static_cast<unsigned>(fields.tm_mon + 1),
                   .day = static_cast<unsigned>(fields.tm_mday),
                   .second = fields.tm_hour * 3600 + fields.tm_min * 60 + std::min(fields.tm_sec, 59),
                   .size = static_cast<size_t>(end - copy)};
  if (fields.tm_year != INT_MIN) time.year = fields.tm_year + 1900;
  if (fields.tm_gmtoff != LONG_MIN) time.offset = fields.tm_gmtoff;
  return time;
}

std::optional<int64_t> parse_span(std::string_view text) {
  constexpr std::string_view units = "smhdw";
  constexpr int64_t lengths[] = {1, 60, 3600, seconds_a_day, 7 * seconds_a_day};
  int64_t span = 0;
  for (size_t larger_unit = units.size(); span == 0 || !text.empty(); text.remove_prefix(1)) {
    const std::string_view digits = take_digits(text);
    const size_t unit = text.empty() ? units.npos : units.find(text.front());
    uint32_t count = 0;
    if (unit >= larger_unit || std::from_chars(digits.begin(), digits.end(), count).ec != std::errc())
      return std::nullopt;
    span += count * lengths[larger_unit = unit];
  }
  return span;
}

std::string print_time(int64_t epoch_seconds, int offset) {
  const chrono::sys_seconds clock{chrono::seconds(epoch_seconds + offset)};
  const auto midnight = chrono::floor<chrono::days>(clock);
  const chrono::year_month_day date(midnight);
  const int64_t second = (clock - midnight).count();
  const int minutes = std::abs(offset) / 60;
  return fmt::format(
      "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()},
      second / 3600, second / 60 % 60, second % 60,
      offset == 0 ? "Z" : fmt::format("{}{:02}:{:02}", offset < 0 ? '-' : '+', minutes / 60, minutes % 60));
}

}  // namespace hashcut
