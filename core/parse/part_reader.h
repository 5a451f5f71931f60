// The interface behind which each record format lives.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <tuple>

#include "core/base/rows.h"
#include "core/parse/chunk.h"
#include "core/parse/record_format.h"
#include "core/parse/scratch.h"

namespace hashcut {

// One part of each record of a batch; see keys/parts.h for those that are missing.
using Column = std::array<std::string_view, batch_capacity>;

// Whether any record has had a part, and until then, the name that comes nearest to it.
struct PartSearch {
  void offer(size_t slips, std::string name) {
    if (nearest.empty() || std::tie(slips, name) < std::tie(nearest_slips, nearest)) {
      nearest_slips = slips;
      nearest = std::move(name);
    }
  }

  bool found = false;
  std::string nearest;
  size_t nearest_slips = 0;
};

// One worker's.
class PartReader {
 public:
  virtual ~PartReader() = default;
  // Fills the columns, of which there is one for each of RecordFormat::parts, that this reader is responsible for.
  virtual void read(std::span<const std::string_view> records, const Layout& layout, Column* columns) = 0;
};

// The parts that have a field in the layout.
std::unique_ptr<PartReader> make_field_reader(Scratch& scratch);
std::unique_ptr<PartReader> make_json_reader(const RecordFormat& format, const Plan& plan, Scratch& scratch,
                                             std::span<PartSearch> searches);
std::unique_ptr<PartReader> make_log_reader(Scratch& scratch);
std::unique_ptr<PartReader> make_logfmt_reader(const RecordFormat& format, Scratch& scratch,
                                               std::span<PartSearch> searches);
// The groups of a selector's regular expression, and the named groups of --pattern.
std::unique_ptr<PartReader> make_regex_reader(const RecordFormat& format, const Plan& plan);
std::unique_ptr<PartReader> make_pattern_reader(const RecordFormat& format, const Plan& plan);

// For a layout whose parts are found by name.
inline std::unique_ptr<PartReader> make_named_reader(Layout::Kind kind, const RecordFormat& format, const Plan& plan,
                                                     Scratch& scratch, std::span<PartSearch> searches) {
  if (kind == Layout::Kind::log) return make_log_reader(scratch);
  if (kind == Layout::Kind::logfmt) return make_logfmt_reader(format, scratch, searches);
  return kind == Layout::Kind::pattern ? make_pattern_reader(format, plan)
                                       : make_json_reader(format, plan, scratch, searches);
}

}  // namespace hashcut
