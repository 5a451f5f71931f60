#include "core/keys/parts.h"
#include "core/parse/part_reader.h"
#include "core/parse/pattern.h"

namespace hashcut {
namespace {

class RegexReader : public PartReader {
 public:
  struct Pick {
    size_t group;
    size_t part;
  };

  RegexReader(const std::string& expression, std::vector<Pick> picks, const Plan& plan)
      : pattern_(expression, plan.regex_memory),
        groups_(std::max<size_t>(1, Pattern::group_names(expression).size())),
        picks_(std::move(picks)) {}

  void read(std::span<const std::string_view> records, const Layout& /*layout*/, Column* columns) override {
    for (size_t i = 0; i < records.size(); ++i) {
      const bool found = pattern_.capture(records[i], groups_);
      for (const auto [group, part] : picks_) columns[part][i] = found ? groups_[group] : gap_part(Gap::unmatched);
    }
  }

 private:
  Pattern pattern_;
  std::vector<std::string_view> groups_;
  const std::vector<Pick> picks_;
};

}  // namespace

std::unique_ptr<PartReader> make_regex_reader(const RecordFormat& format, const Plan& plan) {
  std::vector<RegexReader::Pick> picks;
  picks.reserve(format.key_parts);
  for (size_t part = 0; part < format.key_parts; ++part) picks.push_back({part, part});
  return std::make_unique<RegexReader>(format.selector.parts[0], std::move(picks), plan);
}

std::unique_ptr<PartReader> make_pattern_reader(const RecordFormat& format, const Plan& plan) {
  const std::vector<std::string> names = Pattern::group_names(*format.pattern);
  std::vector<RegexReader::Pick> picks{{0, format.parts.size() - 1}};
  for (size_t part = 0; part < format.parts.size(); ++part) {
    const auto group = static_cast<size_t>(std::ranges::find(names, format.parts[part].name) - names.begin());
    if (format.parts[part].has_name() && group < names.size()) picks.push_back({group, part});
  }
  return std::make_unique<RegexReader>(*format.pattern, std::move(picks), plan);
}

}  // namespace hashcut
