#include "core/parse/logfmt.h"

#include "core/base/text.h"
#include "core/keys/parts.h"
#include "core/parse/part_reader.h"

namespace hashcut {
namespace {

constexpr size_t none = std::string_view::npos;

// Of a key that a line has twice, the first counts.
class LogfmtReader : public PartReader {
 public:
  LogfmtReader(const RecordFormat& format, Scratch& scratch, std::span<PartSearch> searches)
      : scratch_(scratch), searches_(searches) {
    for (size_t part = 0; part < format.parts.size(); ++part) {
      if (format.parts[part].has_name()) wanted_.emplace_back(format.parts[part].name, part);
    }
  }

  void read(std::span<const std::string_view> records, const Layout& /*layout*/, Column* columns) override {
    const bool is_searching = !std::ranges::all_of(searches_, &PartSearch::found);
    for (size_t i = 0; i < records.size(); ++i) {
      std::string_view rest = records[i];
      std::optional<LogfmtPair> pair = take_logfmt_pair(rest);
      for (const auto& [name, part] : wanted_) columns[part][i] = gap_part(pair ? Gap::absent : Gap::broken);
      for (size_t missing = wanted_.size(); pair; pair = missing > 0 ? take_logfmt_pair(rest) : std::nullopt) {
        if (is_searching) offer(pair->key);
        for (const auto& [name, part] : wanted_) {
          if (name != pair->key || !is_gap(columns[part][i], Gap::absent)) continue;
          const bool has_escape = pair->is_quoted && pair->value.contains('\\');
          columns[part][i] = has_escape ? unescape_logfmt(pair->value, scratch_.take(pair->value.size())) : pair->value;
          --missing;
        }
      }
    }
  }

 private:
  void offer(std::string_view key) {
    for (const auto& [name, part] : wanted_) {
      const auto slips = searches_[part].found || key == name ? std::nullopt : slips_between(name, key);
      if (slips) searches_[part].offer(*slips, std::string(key));
    }
  }

  Scratch& scratch_;
  const std::span<PartSearch> searches_;
  std::vector<std::pair<std::string_view, size_t>> wanted_;
};

}  // namespace

std::optional<LogfmtPair> take_logfmt_pair(std::string_view& rest) {
  for (;;) {
    const size_t equals = rest.find('=');
    if (equals == none) return std::nullopt;
    size_t start = equals;
    while (start > 0 && !is_blank(rest[start - 1])) --start;
    const std::string_view key = rest.substr(start, equals - start);
    const bool is_quoted = rest.substr(equals + 1).starts_with('"');
    rest.remove_prefix(equals + 1 + is_quoted);
    const std::string_view value = rest.substr(0, is_quoted ? closing_quote(rest) : rest.find(' '));
    rest.remove_prefix(std::min(value.size() + 1, rest.size()));
    if (!key.empty()) return LogfmtPair{key, value, is_quoted};
  }
}

std::string_view unescape_logfmt(std::string_view value, char* room) {
  constexpr std::string_view letters = "\"\\nrt", meanings = "\"\\\n\r\t";
  char* to = room;
  for (size_t at = 0; at < value.size(); ++at) {
    const size_t escape = value[at] == '\\' && at + 1 < value.size() ? letters.find(value[at + 1]) : none;
    *to++ = escape == none ? value[at] : meanings[escape];
    at += escape != none;
  }
  return between(room, to);
}

std::unique_ptr<PartReader> make_logfmt_reader(const RecordFormat& format, Scratch& scratch,
                                               std::span<PartSearch> searches) {
  return std::make_unique<LogfmtReader>(format, scratch, searches);
}

}  // namespace hashcut
