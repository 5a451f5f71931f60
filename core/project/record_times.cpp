#include "core/project/record_times.h"

#include <charconv>

#include "core/keys/parts.h"
#include "core/keys/time_text.h"

namespace hashcut {
namespace {

namespace chrono = std::chrono;

constexpr int years_between_leap_days = 8;
constexpr size_t longest_joined_time = 128;

int year_of(int64_t instant) {
  return int{chrono::year_month_day(chrono::floor<chrono::days>(chrono::sys_seconds(chrono::seconds(instant)))).year()};
}

// Most times are 16 to 32 bytes long, and two comparisons of a fixed size need no call.
bool is_same(std::string_view left, std::string_view right) {
  const size_t size = left.size();
  if (size != right.size() || size < 16 || size > 32) return left == right;
  const auto differ = [&](size_t at) { return load<Uint128>(left.data() + at) ^ load<Uint128>(right.data() + at); };
  return (differ(0) | differ(size - 16)) == 0;
}

// A line may start with syslog's <PRIORITY>, and a time may stand in brackets or quotes.
std::string_view without_opening(std::string_view text) {
  if (text.starts_with('<')) text.remove_prefix(text.substr(0, 5).find('>') + 1);
  text.remove_prefix(text.starts_with('[') || text.starts_with('"') ? 1 : 0);
  return text;
}

}  // namespace

void RecordTimes::read(std::span<const std::string_view> records, const Column* columns, const Layout& layout,
                       int64_t* instants) {
  const bool may_start_line = layout.time_parts.empty() || layout.time_parts.size() > 1;
  // Most records have the time of the one before.
  std::string_view last_text = gap_part(Gap::absent), last_date;
  int64_t last_instant = no_time;
  for (size_t i = 0; i < records.size(); ++i) {
    std::string_view text = gap_part(Gap::absent);
    for (const size_t part : layout.time_parts) text = text.empty() ? columns[part][i] : text;
    const std::string_view date = layout.date_part ? columns[*layout.date_part][i] : std::string_view();
    if (text.empty() && may_start_line) {
      instants[i] = of_text(records[i], false, layout);
      continue;
    }
    if (!is_same(text, last_text) || date != last_date)
      last_instant = of_part(last_text = text, last_date = date, layout);
    instants[i] = last_instant;
  }
}

int64_t RecordTimes::of_part(std::string_view text, std::string_view date, const Layout& layout) {
  text = trim_blanks(text);
  if (!date.empty() && date.size() + text.size() < longest_joined_time) {
    char joined[longest_joined_time];
    char* end = joined + trim_blanks(date).copy(joined, date.size());
    *end++ = ' ';
    const int64_t instant = of_text(between(joined, end + text.copy(end, text.size())), true, layout);
    if (instant != no_time) return instant;
  }
  return of_text(text, true, layout);
}

int64_t RecordTimes::of_text(std::string_view text, bool is_whole, const Layout& layout) {
  auto time = format_.time_format ? parse_leading_time(text, *format_.time_format) : std::nullopt;
  if (!time) {
    text = without_opening(text);
    time = format_.time_format ? parse_leading_time(text, *format_.time_format) : parse_leading_time(text);
  }
  if (!time) return no_time;
  // What follows in a part could be a zone.
  const bool has_more = is_whole && !time->offset && std::ranges::any_of(text.substr(time->size), [](char byte) {
                          return is_letter(byte) || byte == '-';
                        });
  if (has_more) return no_time;
  if (layout.kind == Layout::Kind::w3c && !time->offset) time->offset = 0;
  const auto instant_in = [&](int year) {
    const std::optional<int64_t> clock = time->clock_seconds(year);
    return !clock ? no_time : time->offset ? *clock - *time->offset : zone_.instant_of(*clock);
  };
  if (time->year) return instant_in(*time->year);
  const int64_t latest = layout.modified + seconds_a_day;
  for (int year = year_of(latest + seconds_a_day), tries = 0; tries <= years_between_leap_days; --year, ++tries) {
    if (const int64_t instant = instant_in(year); instant != no_time && instant <= latest) return instant;
  }
  return no_time;
}

void RecordTimes::put_intervals(std::span<const int64_t> instants, char* to) {
  int64_t last_instant = no_time;
  Zone::Interval interval{};
  for (const int64_t instant : instants) {
    if (instant != last_instant) interval = zone_.interval_of(last_instant = instant, format_.records.every->count());
    to = put_interval(to, interval.start, interval.offset);
  }
}

std::optional<chrono::sys_seconds> parse_moment(std::string_view text, const std::optional<std::string>& zone,
                                                chrono::sys_seconds now) {
  if (const auto span = parse_span(text)) return now - chrono::seconds(*span);
  int64_t instant = 0;
  if (text.starts_with('@')) {
    const auto [end, error] = std::from_chars(text.begin() + 1, text.end(), instant);
    if (error != std::errc() || end != text.end()) return std::nullopt;
  } else {
    const auto time = parse_leading_time(text);
    if (!time || !time->year || time->size != text.size()) return std::nullopt;
    // Records are compared by their whole seconds.
    std::string_view fraction = text.substr(std::min(text.find_first_of(".,"), text.size() - 1) + 1);
    const auto clock = time->clock_seconds(*time->year);
    if (!clock || take_digits(fraction).find_first_not_of('0') != text.npos) return std::nullopt;
    instant = time->offset ? *clock - *time->offset : Zone(zone).instant_of(*clock);
  }
  return chrono::sys_seconds(chrono::seconds(instant));
}

}  // namespace hashcut
