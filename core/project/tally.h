// What a scan has seen of its records. Each worker keeps its own, and they add up to the same whatever the threads did.
#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "core/parse/part_reader.h"

namespace hashcut {

// Something to say about one record.
struct Remark {
  bool is_before(const std::optional<Remark>& other) const {
    return !other || std::tie(file, place.offset) < std::tie(other->file, other->place.offset);
  }

  size_t file = 0;
  Place place;
  std::string text;
};

// Under --ip with no selector, a line with several addresses and none in front is unclear. The first lines with any
// address tell whether that is an odd line, or the rule for this log.
class AddressCensus {
 public:
  struct Line {
    bool operator<(const Line& other) const { return std::tie(file, offset) < std::tie(other.file, other.offset); }

    size_t file;
    uint64_t offset;
    bool is_clear;
  };

  bool wants(size_t file, uint64_t offset) const { return !is_full() || Line{file, offset} < lines_.back(); }
  void add(std::span<const Line> lines);
  std::span<const Line> lines() const { return lines_; }
  bool is_full() const { return lines_.size() == capacity; }
  bool is_mostly_clear() const;

 private:
  static constexpr size_t capacity = 1000;
  std::vector<Line> lines_;  // ascending
};

struct Tally {
  void add(const Tally& other);

  uint64_t records = 0;
  uint64_t ruled_out = 0;  // by a pattern, a condition or the window of time
  uint64_t parsed = 0;     // those that the patterns left, if parts are selected
  uint64_t unmatched = 0;  // by --regex; in a list, comments
  uint64_t skipped = 0;
  double total_count = 0;
  std::optional<Remark> first_skipped;
  std::optional<Remark> first_unclear;
  std::optional<Remark> first_ruled_out;
  bool looks_counted = false;  // the first records are COUNT<TAB>KEY, and were not read as such
  AddressCensus census;
  std::vector<PartSearch> parts;
};

}  // namespace hashcut
