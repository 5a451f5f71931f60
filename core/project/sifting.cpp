// The part of RecordReader that drops records: those that a condition or the window of time rules out, and those of
// which it cannot be told, which are bad records.
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/keys/parts.h"
#include "core/keys/time_text.h"
#include "core/project/record_reader.h"

namespace hashcut {

void RecordReader::sift() {
  if (conditions_.empty() && !times_ && records_.layout->kind == Layout::Kind::fields) return;
  uint8_t passes[batch_capacity];
  std::fill_n(passes, records_.size, 1);
  drop_misfits(passes);
  if (times_) keep_window(passes);
  keep_matching(passes);
  keep_only(passes, columns_.size());
}

// Where nothing but its key would be asked of a broken record, it stays as one that has no key.
void RecordReader::drop_misfits(uint8_t* passes) {
  const Layout& layout = *records_.layout;
  const std::optional<size_t> telling = format_.telling_part(layout);
  const bool stays = conditions_.empty() && !times_;
  if (!telling || (stays && telling == 0 && layout.kind != Layout::Kind::pattern)) return;
  for (size_t i = 0; i < records_.size; ++i) {
    const std::string_view part = columns_[*telling][i];
    if (!part.empty()) [[likely]]
      continue;
    if (is_gap(part, Gap::unmatched)) passes[i] = 0;
    if (is_gap(part, Gap::broken) && stays) columns_[0][i] = part;
    if (is_gap(part, Gap::broken) && !stays) reject(i, misfit_cause(layout), passes);
  }
}

void RecordReader::keep_window(uint8_t* passes) {
  const auto seconds = [](const auto& moment, int64_t otherwise) {
    return moment ? moment->time_since_epoch().count() : otherwise;
  };
  const int64_t since = seconds(format_.records.since, INT64_MIN), until = seconds(format_.records.until, INT64_MAX);
  for (size_t i = 0; i < records_.size; ++i) {
    if (instants_[i] == RecordTimes::no_time && passes[i] != 0) [[unlikely]] {
      reject(i,
             format_.time_format ? "no time that fits --time-format"
                                 : "no time in a spelling that is known; name its part with --time, and give any other "
                                   "spelling with --time-format, such as '%d/%m/%Y %H:%M'",
             passes);
    }
    passes[i] &= (instants_[i] >= since) & (instants_[i] < until);
  }
  if (records_.size == 0 || passes[0] != 0 || instants_[0] == RecordTimes::no_time) return;
  note(tally_.first_ruled_out, 0, [&] { return "its time is " + print_time(instants_[0], 0); });
}

void RecordReader::keep_matching(uint8_t* passes) {
  for (size_t n = 0; n < conditions_.size() && records_.size > 0; ++n) {
    const Column& parts = columns_[format_.key_parts + n];
    const bool passed = passes[0] != 0;
    conditions_[n].apply({parts.data(), records_.size}, passes);
    if (!passed || passes[0] != 0) continue;
    note(tally_.first_ruled_out, 0, [&] {
      const std::string name = excerpt(format_.records.where[n].part);
      return is_there(parts[0]) ? fmt::format("its part {} is {}", name, excerpt(parts[0])) : "it has no part " + name;
    });
  }
}

void RecordReader::reject(size_t record, const char* cause, uint8_t* passes) {
  passes[record] = 0;
  ++tally_.skipped;
  --tally_.ruled_out;  // which keep_only counts it as
  note(tally_.first_skipped, record, [&] { return cause; });
  if (format_.records.invalid != Invalid::fail) return;
  const Place place = chunk_->place_of(records_.starts[record]);
  if (rejected_ && rejected_->place.offset < place.offset) return;
  rejected_ = {place, fmt::format("the record cannot be read ({}); without --invalid fail it is skipped", cause)};
}

void RecordReader::keep_only(const uint8_t* passes, size_t columns) {
  // Listing the records first keeps the answers, which cannot be predicted, out of any branch.
  uint16_t kept[batch_capacity];
  size_t size = 0;
  for (size_t i = 0; i < records_.size; ++i) {
    kept[size] = static_cast<uint16_t>(i);
    size += passes[i];
  }
  if (size == records_.size) return;
  const auto gather = [&](auto& values) {
    for (size_t i = 0; i < size; ++i) values[i] = values[kept[i]];
  };
  for (size_t column = 0; column < columns; ++column) gather(columns_[column]);
  if (columns > 0 && times_) gather(instants_);
  gather(records_.starts);
  gather(records_.bodies);
  tally_.ruled_out += std::exchange(records_.size, size) - size;
}

}  // namespace hashcut
