// When each record was written. One worker's.
#pragma once

#include "core/parse/part_reader.h"
#include "core/project/zone.h"

namespace hashcut {

class RecordTimes {
 public:
  static constexpr int64_t no_time = INT64_MIN;

  explicit RecordTimes(const RecordFormat& format) : format_(format), zone_(format.records.zone) {}

  // Gives each record's instant, or `no_time`.
  void read(std::span<const std::string_view> records, const Column* columns, const Layout& layout, int64_t* instants);
  // Writes `interval_size` bytes of a key for each.
  void put_intervals(std::span<const int64_t> instants, char* to);

 private:
  int64_t of_part(std::string_view text, std::string_view date, const Layout& layout);
  int64_t of_text(std::string_view text, bool is_whole, const Layout& layout);

  const RecordFormat& format_;
  Zone zone_;
};

// For --since and --until: a time, `@SECONDS`, or a span back from `now`. Nothing if `text` is none of these.
std::optional<std::chrono::sys_seconds> parse_moment(std::string_view text, const std::optional<std::string>& zone,
                                                     std::chrono::sys_seconds now);

}  // namespace hashcut
