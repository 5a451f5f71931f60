#include "core/keys/parts.h"
#include "core/parse/part_reader.h"
#include "core/parse/pattern.h"

namespace hashcut {
namespace {

class RegexReader : public PartReader {
 public:
  RegexReader(const RecordFormat& format, const Plan& plan)
      : pattern_(format.selector.parts[0], plan.regex_memory), groups_(format.key_parts) {}

  void read(std::span<const std::string_view> records, const Layout& /*layout*/, Column* columns) override {
    for (size_t i = 0; i < records.size(); ++i) {
      const bool found = pattern_.capture(records[i], groups_);
      for (size_t part = 0; part < groups_.size(); ++part) {
        columns[part][i] = found ? groups_[part] : gap_part(Gap::unmatched);
      }
    }
  }

 private:
  Pattern pattern_;
  std::vector<std::string_view> groups_;
};

}  // namespace

std::unique_ptr<PartReader> make_regex_reader(const RecordFormat& format, const Plan& plan) {
  return std::make_unique<RegexReader>(format, plan);
}

}  // namespace hashcut
