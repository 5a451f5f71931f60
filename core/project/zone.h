// A time zone, by cctz.
#pragma once

// conda-forge has cctz only as a part of Abseil.
#ifndef HASHCUT_CCTZ_IN_ABSEIL
#include <cctz/time_zone.h>
#else
#include <absl/time/internal/cctz/include/cctz/time_zone.h>
namespace cctz = absl::time_internal::cctz;
#endif

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace hashcut {

// An instant counts seconds since 1970 in UTC, and a clock counts them in local time. Not thread-safe.
class Zone {
 public:
  struct Interval {
    int64_t start;
    int offset;
  };

  // Without a name, it is that of TZ or of the system. Throws a usage error if there is no such zone.
  explicit Zone(const std::optional<std::string>& name);

  // Of a clock that is shown twice, the first instant.
  int64_t instant_of(int64_t clock);
  // Intervals follow the clock, from its midnight. `span` divides a day.
  Interval interval_of(int64_t instant, int64_t span);

 private:
  struct Day {
    int64_t number = INT64_MIN;
    std::optional<int> offset;  // if it does not change for some days around
  };

  int offset_at(int64_t instant) const;
  std::optional<int> steady_offset(int64_t around);

  cctz::time_zone zone_;
  std::array<Day, 64> days_;
};

}  // namespace hashcut
