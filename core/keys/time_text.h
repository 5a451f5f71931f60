// Times in text. Zones are not known here.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hashcut {

inline constexpr int64_t seconds_a_day = 86400;

// A time as it is written. Fractions of a second are dropped, as no window or interval starts within one.
struct WrittenTime {
  // The seconds that its clock has counted since 1970, if it were `in_year`. Nothing if that has no such day.
  std::optional<int64_t> clock_seconds(int in_year) const;

  std::optional<int> year;
  unsigned month = 1;
  unsigned day = 1;
  int64_t second = 0;         // from the start of that day
  std::optional<int> offset;  // seconds east of UTC
  size_t size = 0;            // of its text
};

// The time that `text` starts with, in one of the spellings that cannot be misread:
//
//     2027-01-02T10:15:32.5+01:00     ISO 8601; also with a blank, with slashes, with no dashes, or with less
//     02/Jan/2027:10:15:32 +0100      access logs
//     Jan  2 10:15:32                 syslog; Apache's error log has a weekday in front and the year behind
//     1798884932.5                    an epoch in s, ms, µs or ns
std::optional<WrittenTime> parse_leading_time(std::string_view text);
// The same by a format of strptime, in which %f stands for a fraction's digits.
std::optional<WrittenTime> parse_leading_time(std::string_view text, const std::string& format);

// In seconds, such as "30s", "5m", "1h30m", "7d" or "2w".
std::optional<int64_t> parse_span(std::string_view text);

// As 2027-01-02T10:15:00Z, or with the offset.
std::string print_time(int64_t epoch_seconds, int offset);

}  // namespace hashcut
