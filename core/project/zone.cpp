#include "core/project/zone.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>

#include <chrono>
#include <cstdlib>

#include "core/base/text.h"
#include "core/keys/time_text.h"

namespace hashcut {
namespace {

using Instant = cctz::time_point<cctz::seconds>;

int64_t seconds_of(Instant instant) { return instant.time_since_epoch().count(); }
int64_t round_down(int64_t seconds, int64_t span) { return seconds - (seconds % span + span) % span; }

}  // namespace

Zone::Zone(const std::optional<std::string>& name) : zone_(cctz::utc_time_zone()) {
  const char* const variable = std::getenv("TZ");
  if (!name && variable == nullptr) {
    zone_ = cctz::local_time_zone();
    return;
  }
  std::string wanted = name ? *name : variable;
  if (wanted.starts_with(':')) wanted.erase(0, 1);
  // Given a name that it lacks, local_time_zone would take UTC without a word.
  if (!wanted.empty() && wanted != "UTC0" && wanted != "Etc/UTC" && !cctz::load_time_zone(wanted, &zone_)) {
    throw usage_error(
        fmt::format("{} {} is no zone that this machine knows; write it like Europe/Berlin, and see that "
                    "tzdata is installed",
                    name ? "--zone" : "TZ", excerpt(wanted)));
  }
}

int Zone::offset_at(int64_t instant) const { return zone_.lookup(Instant(cctz::seconds(instant))).offset; }

std::optional<int> Zone::steady_offset(int64_t around) {
  const int64_t number = around / seconds_a_day;
  Day& day = days_[static_cast<uint64_t>(number) % days_.size()];
  if (day.number != number) {
    const int before = offset_at((number - 3) * seconds_a_day);
    day = {number, before == offset_at((number + 3) * seconds_a_day) ? std::optional(before) : std::nullopt};
  }
  return day.offset;
}

int64_t Zone::instant_of(int64_t clock) {
  const std::optional<int> offset = steady_offset(clock);
  return offset ? clock - *offset : seconds_of(zone_.lookup(cctz::civil_second() + clock).pre);
}

Zone::Interval Zone::interval_of(int64_t instant, int64_t span) {
  if (const auto offset = steady_offset(instant)) return {round_down(instant + *offset, span) - *offset, *offset};
  const auto found = zone_.lookup(cctz::civil_second() + round_down(instant + offset_at(instant), span));
  int64_t start = seconds_of(found.kind == cctz::time_zone::civil_lookup::SKIPPED ? found.trans : found.pre);
  // When the clock goes back, the intervals that fit into the change come twice.
  if (const int64_t again = seconds_of(found.post); again <= instant && again - start >= span) start = again;
  return {start, offset_at(start)};
}

}  // namespace hashcut
