// Which format a text has, when its parts are asked for by name.
//
// The first records are tried with each format of lines. A text whose very first record fits one that has the names is
// no table. Otherwise a header with the names settles it, and failing that, the format that most records fit.
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/keys/parts.h"
#include "core/keys/time_text.h"
#include "core/parse/header.h"
#include "core/parse/json_cutter.h"
#include "core/parse/log_format.h"
#include "core/parse/logfmt.h"
#include "core/parse/pattern.h"

namespace hashcut {
namespace {

constexpr size_t none = std::string_view::npos;
// Where the first records fit nothing, more of them are tried.
constexpr size_t small_sample = 32, large_sample = 1024;

using Part = RecordFormat::Part;

Layout named_layout(const RecordFormat& format, Layout::Kind kind, std::string name,
                    const std::function<bool(const std::string&)>& has) {
  Layout layout = layout_by_numbers(format, format.given_syntax().without_quotes());
  layout.kind = kind;
  layout.name = std::move(name);
  format.find_time([&](size_t part) { return format.parts[part].has_name() && has(format.parts[part].name); }, layout);
  return layout;
}

void check_names(const RecordFormat& format, std::string_view noun, const std::vector<std::string>& names,
                 const std::function<bool(const std::string&)>& has) {
  for (const Part& part : format.parts) {
    if (part.is_named() && !has(part.name)) throw missing_name(noun, part.name, names);
  }
}

Layout log_layout(const LogFormat& log, const RecordFormat& format) {
  const auto has = [&](const std::string& name) { return log.has(name); };
  check_names(format, format.log ? "variable" : log.name + " part", log.names(), has);
  Layout layout = named_layout(format, Layout::Kind::log, log.name, has);
  const std::vector<LogSplitter::Wanted> wanted = parts_in(log, format);
  layout.log = &log;
  if (!wanted.empty()) layout.parts = std::make_shared<LogSplitter>(log, wanted);
  if (format.takes_client() && log.has("client")) {
    layout.client = std::make_shared<LogSplitter>(log, std::vector<LogSplitter::Wanted>{{"client", 0}});
  }
  return layout;
}

Layout pattern_layout(const RecordFormat& format) {
  std::vector<std::string> names = Pattern::group_names(*format.pattern);
  std::erase(names, "");
  const auto has = [&](const std::string& name) { return std::ranges::contains(names, name); };
  check_names(format, "named group", names, has);
  return named_layout(format, Layout::Kind::pattern, "pattern", has);
}

Layout logfmt_layout(const RecordFormat& format) {
  return named_layout(format, Layout::Kind::logfmt, "logfmt", [](const std::string&) { return true; });
}

// How well the sample fits a format of lines.
struct Candidate {
  enum class Kind { log, json, logfmt };

  Kind kind;
  const LogFormat* log = nullptr;
  size_t fitting = 0;
  bool fits_first = false;  // from the start of that record, with no prefix
  bool has_names = true;    // a log has them all; JSON and logfmt show one of them, if they have a prefix
};

class Recogniser {
 public:
  Recogniser(Head head, const RecordFormat& format, bool in_haste, size_t sample_size = small_sample)
      : head_(head), format_(format), in_haste_(in_haste) {
    first_row(head, {}, format.terminator, [&](const TableRow& row) {
      if (sample_.empty()) first_end_ = row.end;
      sample_.push_back(row.text.substr(std::min(row.text.find_first_not_of('\0'), row.text.size())));
      return sample_.size() == sample_size;
    });
  }

  std::optional<Header> header() {
    const bool has_enough =
        sample_.size() >= small_sample || head_.is_all_there_is() || (in_haste_ && !sample_.empty());
    if (!has_enough) return std::nullopt;
    // A first record that is longer than the head.
    if (sample_.empty() && !head_.is_whole_text) sample_.push_back(head_.text);
    const bool is_table = format_.records.header || format_.input_format == "csv";
    if (!is_table) find_candidates();
    const auto is_sure = [](const Candidate& each) { return each.fits_first && each.has_names; };
    if (std::ranges::none_of(candidates_, is_sure) && format_.may_be_table()) {
      if (const auto row = table_header()) return header_of(*row, is_table);
      if (!head_.is_all_there_is() && !(in_haste_ && (best() != nullptr || !format_.named_columns)))
        return std::nullopt;
    }
    if (const Candidate* candidate = best()) return header_of(*candidate);
    const bool has_names = std::ranges::any_of(format_.parts, &Part::is_named);
    if (has_names && !is_table && sample_.size() == small_sample) {
      Recogniser wider(head_, format_, in_haste_, large_sample);
      wider.find_candidates();
      if (const Candidate* candidate = wider.best()) return wider.header_of(*candidate);
    }
    if (has_names || is_table) return find_table_header(head_, format_);
    return Header{layout_by_numbers(format_, format_.given_syntax())};
  }

  // For the LIST of `filter`, which is a key on each line unless it plainly has the names.
  std::optional<Header> header_of_list() {
    find_candidates();
    for (const Candidate& each : candidates_) {
      const bool shows_names = each.kind == Candidate::Kind::log || shows_a_name("", "=");
      if (each.kind != Candidate::Kind::json && each.fits_first && each.has_names && shows_names)
        return header_of(each);
    }
    const TableRow row{first_end_ == 0 ? gap_part(Gap::empty) : sample_[0], {}, first_end_};
    const bool is_as_wide = sample_.size() < 2 || TableRow{sample_[1]}.cells() == row.cells();
    if (row.text.find_first_of(usual_separators) != none) return std::nullopt;
    if (row.cells() < 2 || !is_as_wide || row.missing_part(format_) != nullptr || !is_named_row(row))
      return std::nullopt;
    return header_by(row, format_);
  }

 private:
  void find_candidates() {
    const auto add = [&](Candidate candidate, auto fits) {
      candidate.fitting = static_cast<size_t>(std::ranges::count_if(sample_, fits));
      if (candidate.fitting > 0) candidates_.push_back(candidate);
    };
    if (sample_.empty()) return;
    for (const LogFormat& log : known_log_formats()) {
      const LogSplitter times(log, {{"time", 0}});
      const auto fits = [&](std::string_view line) { return parse_leading_time(times.part_of(line)).has_value(); };
      const auto is_had = [&](const Part& part) { return !part.is_named() || log.has(part.name); };
      add({Candidate::Kind::log, &log, 0, fits(sample_[0]), std::ranges::all_of(format_.parts, is_had)}, fits);
    }
    if (!format_.may_be_table()) return;
    if (starts_as_json()) {
      candidates_.push_back({Candidate::Kind::json, nullptr, sample_.size() + 1, true});
    } else {
      add({Candidate::Kind::json, nullptr, 0, false, shows_a_name("\"", "\"")}, holds_json);
    }
    // Spreadsheets may put "sep=;" above a table.
    const bool names_separator = sample_[0].starts_with("sep=") && sample_[0].size() <= 6;
    const bool is_bare = starts_with_pair(sample_[0]) && !names_separator;
    add({Candidate::Kind::logfmt, nullptr, 0, is_bare, is_bare || shows_a_name(" ", "=")}, holds_pair);
  }

  bool starts_as_json() const {
    const std::string_view text = head_.text;
    const size_t opener = text.find_first_not_of("[ \t\r\n");
    const size_t next = text.find_first_not_of(" \t\r\n", opener + 1);
    return opener != none && next != none && text[opener] == '{' && (text[next] == '"' || text[next] == '}');
  }

  static bool holds_json(std::string_view line) {
    const size_t start = json_start(line);
    return start != none && line[start] == '{' && !line.substr(0, start).ends_with('=') &&
           trim_blanks(line).ends_with('}');
  }

  static bool is_plain_key(std::string_view key) { return key.find_first_of(",;|\"?&<[{") == none; }
  static bool holds_pair(std::string_view line) {
    while (const auto pair = take_logfmt_pair(line)) {
      if (is_plain_key(pair->key)) return true;
    }
    return false;
  }
  static bool starts_with_pair(std::string_view line) {
    const char* const start = line.data();
    const auto pair = take_logfmt_pair(line);
    return pair && pair->key.data() == start && is_plain_key(pair->key);
  }

  bool shows(std::string_view name, std::string_view before, std::string_view after) const {
    const std::string text = fmt::format("{}{}{}", before, name, after);
    return std::ranges::any_of(sample_, [&](std::string_view line) { return line.contains(text); });
  }

  // Where no part must be there, any name is as good as another.
  bool shows_a_name(std::string_view before, std::string_view after) const {
    const auto is_shown = [&](const Part& part) {
      const std::string path = plain_json_path(part.name);
      return part.is_named() && (shows(path, before, after) || shows(path.substr(0, path.find('.')), before, after));
    };
    return std::ranges::none_of(format_.parts, &Part::is_named) || std::ranges::any_of(format_.parts, is_shown);
  }

  // Without a name to go by, most records must fit.
  const Candidate* best() const {
    const auto rank = [](const Candidate& each) { return std::tuple(each.has_names, each.fitting); };
    const auto found = std::ranges::max_element(candidates_, {}, rank);
    if (found == candidates_.end()) return nullptr;
    const bool goes_by_names =
        (found->has_names || found->log != nullptr) && std::ranges::any_of(format_.parts, &Part::is_named);
    return goes_by_names || 2 * found->fitting > sample_.size() ? &*found : nullptr;
  }

  std::optional<Header> header_of(const Candidate& candidate) const {
    if (candidate.log != nullptr) return Header{log_layout(*candidate.log, format_)};
    const bool is_json = candidate.kind == Candidate::Kind::json;
    std::optional<Header> header =
        is_json ? find_json_header(head_, format_, in_haste_) : Header{logfmt_layout(format_)};
    if (header && !candidate.fits_first) add_carrying_log(header->layout, is_json);
    return header;
  }

  // JSON or pairs may stand in the lines of a log, whose own parts then serve for the names that they do not show.
  void add_carrying_log(Layout& layout, bool is_json) const {
    const auto carries = [&](const Candidate& each) {
      return each.log != nullptr && 2 * each.fitting > sample_.size();
    };
    const auto carrier = std::ranges::find_if(candidates_, carries);
    if (carrier == candidates_.end()) return;
    std::vector<LogSplitter::Wanted> wanted = parts_in(*carrier->log, format_);
    std::erase_if(wanted,
                  [&](const auto& part) { return shows(part.name, is_json ? "\"" : " ", is_json ? "\"" : "="); });
    if (!wanted.empty()) layout.parts = std::make_shared<LogSplitter>(*carrier->log, wanted);
  }

  // Where only numbers are asked for, a first row with numbers in it is a record.
  Header header_of(const TableRow& row, bool is_table) const {
    if (is_table || is_named_row(row) || has_only_names(row)) return header_by(row, format_);
    return {layout_by_numbers(format_, row.syntax)};
  }

  // A row that has all the names; or if only a time is looked for, that.
  std::optional<TableRow> table_header() const {
    const auto named = format_.named_columns ? named_row() : std::nullopt;
    if (named && !named->missing_part(format_) && (is_named_row(*named) || named->cells() > 1)) return named;
    for (const char separator : std::string(format_.separators()) + (format_.records.delimiter ? "" : " ")) {
      if (first_end_ == 0 || (format_.named_columns && separator != ' ')) continue;
      const FieldSyntax syntax = separator == ' ' ? format_.given_syntax() : format_.table_syntax(separator);
      const TableRow row{sample_[0], syntax, first_end_};
      if (separator == ' ' && !format_.records.header && row.text.find_first_of(usual_separators) != none) continue;
      const bool may_head = is_named_row(row) || (separator != ' ' && row.cells() > 1 && has_only_names(row));
      if (!row.missing_part(format_) && may_head && heads_next_row(row)) return row;
    }
    return std::nullopt;
  }

  // If its quotes are wrong and no other format fits, find_table_header says so.
  std::optional<TableRow> named_row() const {
    try {
      return find_named_row(head_, format_, format_.separators());
    } catch (const RecordError&) {
      return std::nullopt;
    }
  }

  bool is_named_row(const TableRow& row) const {
    const auto is_column = [&](const Part& part) {
      return !part.name.empty() && !row.columns_named(part.name).empty();
    };
    return std::ranges::any_of(format_.parts, is_column) || (format_.lists_parts && row.cells() > 1);
  }

  static bool has_only_names(const TableRow& row) {
    bool has_number = false;
    row.for_each_cell([&](int /*number*/, std::string_view cell) {
      has_number |= !cell.empty() && (is_digit(cell.front()) || parse_leading_time(cell) || cell.contains(':'));
    });
    return !has_number;
  }

  // A line of a log may hold a name as one of its words, but also holds words that name no column.
  bool heads_next_row(const TableRow& row) const {
    const bool is_as_wide = sample_.size() < 2 || TableRow{sample_[1], row.syntax}.cells() == row.cells();
    const bool is_evident = row.syntax.is_separated() && !format_.lists_parts;
    return (is_evident || has_only_names(row)) && (is_as_wide || format_.named_columns);
  }

  const Head head_;
  const RecordFormat& format_;
  const bool in_haste_;
  std::vector<std::string_view> sample_;
  size_t first_end_ = 0;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::optional<Header> recognise(Head head, const RecordFormat& format, bool in_haste) {
  return Recogniser(head, format, in_haste).header();
}

std::optional<Header> recognise_list(Head head, const RecordFormat& format) {
  return Recogniser(head, format, false).header_of_list();
}

std::optional<Header> find_given_header(Head head, const RecordFormat& format, bool in_haste) {
  const std::string& name = format.input_format;
  if (name == "json") return find_json_header(head, format, in_haste);
  if (name == "w3c" || name == "zeek") return Header{w3c_layout({}, format)};
  if (name == "csv") return recognise(head, format, in_haste);
  const auto log = std::ranges::find(known_log_formats(), name, &LogFormat::name);
  Header header{name == "logfmt" ? logfmt_layout(format)
                : format.pattern ? pattern_layout(format)
                                 : log_layout(format.log ? *format.log : *log, format)};
  if (!format.records.header) return header;
  const auto row = first_row(head, {}, format.terminator, [](const TableRow&) { return true; });
  if (!row && !head.is_all_there_is()) return std::nullopt;
  header.size = row ? row->end : 0;
  return header;
}

}  // namespace hashcut
