#include "core/parse/header.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>

#include <algorithm>
#include <array>
#include <climits>
#include <tuple>
#include <utility>

#include "core/base/text.h"
#include "core/keys/parts.h"
#include "core/parse/json_cutter.h"
#include "core/parse/part_reader.h"

namespace hashcut {
namespace {

constexpr size_t none = std::string_view::npos;
constexpr size_t most_names_shown = 30;

bool any_row(const TableRow& /*row*/) { return true; }

Error missing_column(const TableRow& header, const std::string& name) {
  std::vector<std::string> names;
  header.for_each_cell([&](int number, std::string_view cell) {
    if (std::cmp_less_equal(number, most_names_shown + 1) || slips_between(name, cell)) names.emplace_back(cell);
  });
  const std::string message = missing_name("column", name, names).what();
  if (std::ranges::count_if(header.text, is_digit) < 8) return Error(message);
  return Error(message +
               "; if this is a log of a kind that is not recognised, give --input-format, --log-format or --pattern");
}

std::vector<int> log_columns_named(const TableRow& header, const std::string& name) {
  std::vector<int> columns = header.columns_named(name);
  for (const auto& [common, own] : log_column_aliases) {
    if (columns.empty() && normal_name(name) == common) columns = header.columns_named(own);
  }
  return columns;
}

Layout layout_by_names(const TableRow& header, const RecordFormat& format, bool is_log = false) {
  Layout layout = layout_by_numbers(format, header.syntax);
  layout.columns = header.cells();
  layout.name = "csv";
  std::vector<std::string> names;
  header.for_each_cell([&](int /*number*/, std::string_view cell) { names.emplace_back(cell); });
  layout.names = std::make_shared<std::vector<std::string>>(std::move(names));
  for (size_t i = 0; i < format.parts.size(); ++i) {
    const RecordFormat::Part& part = format.parts[i];
    if (part.name.empty()) continue;
    const std::vector<int> columns = is_log ? log_columns_named(header, part.name) : header.columns_named(part.name);
    if (columns.empty() && part.is_named()) throw missing_column(header, part.name);
    if (columns.size() > 1 && !part.is_guess) {
      throw Error(fmt::format("columns {} and {} are both named {}; pick one by number, with -f, -q, -d and --header",
                              columns[0], columns[1], excerpt(part.name)));
    }
    if (!columns.empty()) layout.fields[i] = columns[0];
  }
  format.find_time([&](size_t part) { return layout.fields[part].has_value(); }, layout);
  // An id of nine or ten digits would pass for the time that starts the line.
  if (format.needs_time() && layout.time_parts.empty() && !layout.names->empty() &&
      normal_name(layout.names->front()).ends_with("id")) {
    throw Error("no column is named time, timestamp or ts; say which is the time with --time");
  }
  if (const std::vector<int> dates = header.columns_named("date"); !dates.empty() && !layout.time_parts.empty()) {
    layout.time_parts = {layout.time_parts.front()};
    layout.date_part = format.parts.size() - 1;
    layout.fields.back() = dates[0];
  }
  return layout;
}

std::optional<bool> is_w3c_log(Head head) {
  std::string_view rest = head.text;
  while (rest.starts_with('#') || rest.starts_with('\r') || rest.starts_with('\n')) {
    if (is_directive(rest)) return true;
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  }
  return rest.empty() && !head.is_all_there_is() ? std::nullopt : std::optional(false);
}

}  // namespace

bool has_wide_characters(std::string_view text) {
  text = text.substr(0, 16);
  const size_t first = text.find_first_not_of('\0');
  return std::ranges::any_of(std::array<size_t, 2>{2, 4}, [&](size_t width) {
    size_t at = 0;
    while (at < text.size() && (text[at] != '\0') == (at % width == first)) ++at;
    return at == text.size() && at >= 3 * width && first < width;
  });
}

// Old spreadsheets end their rows so, and still put line feeds in quoted cells.
std::optional<bool> has_bare_cr_line_ends(Head head) {
  const std::string_view text = head.text;
  const size_t first_cr = text.find('\r'), first_feed = text.find('\n');
  if (first_feed != none && (first_cr == none || first_feed <= first_cr + 1)) return false;
  bool quoted = false;
  for (size_t at = 0; first_feed != none && at < text.size(); ++at) {
    quoted ^= text[at] == '"';
    if (text[at] == '\n' && !quoted) return false;
  }
  if (!head.is_all_there_is()) return std::nullopt;
  return without_cr(text).contains('\r') && (first_feed == none || !quoted || !head.is_whole_text);
}

Layout layout_by_numbers(const RecordFormat& format, FieldSyntax syntax) {
  Layout layout{.terminator = format.terminator,
                .syntax = syntax,
                .key_parts = format.key_parts,
                .whole_record = format.is(Selector::Kind::record),
                .counted = format.records.counted};
  for (const RecordFormat::Part& part : format.parts) layout.fields.push_back(part.field);
  format.find_time([](size_t /*part*/) { return false; }, layout);
  return layout;
}

// Of the separators that give the header every name, the one that finds it earliest and then has most cells wins.
std::optional<TableRow> find_named_row(Head head, const RecordFormat& format, std::string_view separators) {
  const auto rank = [&](const TableRow& row) {
    return std::tuple(row.missing_part(format) != nullptr, row.end, SIZE_MAX - row.filled_cells());
  };
  const auto is_header = [&](const TableRow& row) { return row.filled_cells() > 1 || !row.missing_part(format); };
  // The terminator comes first and stands for no separator: in a file of one column, a comma is text.
  const std::string tried = std::string(separators.size() > 1 ? 1 : 0, format.terminator).append(separators);
  std::optional<TableRow> best;
  std::optional<RecordError> misquoted;
  for (const char separator : tried) {
    try {
      const auto row = first_row(head, format.table_syntax(separator), format.terminator, is_header);
      if (row && (!best || rank(*row) < rank(*best))) best = row;
    } catch (const RecordError& error) {
      // Under a wrong separator, right quotes look wrong too.
      if (!misquoted || separator == ',') misquoted = error;
    }
  }
  if (best && (head.is_all_there_is() || !best->missing_part(format))) return best;
  if (!head.is_all_there_is()) return std::nullopt;
  if (misquoted) throw RecordError(*misquoted);
  // Only titles: the first is shown as the one column that there is.
  return first_row(head, format.table_syntax(tried[0]), format.terminator, any_row);
}

Header header_by(const TableRow& row, const RecordFormat& format) {
  Header header{layout_by_names(row, format), row.end};
  if (!format.csv && !row.syntax.has_quotes()) return header;
  header.columns = row.syntax.separator;
  row.for_each_cell([&](int /*number*/, std::string_view cell) { header.columns += normal_name(cell) + '\n'; });
  return header;
}

std::optional<Header> find_table_header(Head head, const RecordFormat& format) {
  const auto row = format.named_columns || format.input_format == "csv"
                       ? find_named_row(head, format, format.separators())
                       : first_row(head, format.given_syntax(), format.terminator, any_row);
  if (row) return header_by(*row, format);
  if (!head.is_all_there_is()) return std::nullopt;
  if (head.is_whole_text && head.text.find_first_not_of(std::string_view("\r\n\0", 3)) == none) {
    return Header{layout_by_numbers(format, format.given_syntax()), head.text.size()};
  }
  throw Error(fmt::format("no header ends within the first {}", format_size(header_limit)));
}

Error missing_name(std::string_view noun, const std::string& name, const std::vector<std::string>& names) {
  PartSearch search;
  std::string list;
  for (size_t i = 0; i < names.size(); ++i) {
    if (const auto slips = slips_between(name, names[i])) search.offer(*slips, names[i]);
    if (i < most_names_shown) list += (i > 0 ? ", " : "") + excerpt(names[i]);
    if (i == most_names_shown) list += " and more";
  }
  const std::string guess = search.nearest.empty() ? "" : fmt::format(" (did you mean {}?)", excerpt(search.nearest));
  return Error(fmt::format("there is no {0} {1}{2}; the {0}s are {3}", noun, excerpt(name), guess, list));
}

std::optional<Header> find_json_header(Head head, const RecordFormat& format, bool in_haste) {
  Header header{layout_by_numbers(format, format.given_syntax().without_quotes())};
  header.layout.kind = Layout::Kind::json_lines;
  header.layout.name = "json";
  format.find_time([&](size_t part) { return format.parts[part].has_name(); }, header.layout);
  if (format.records.header) {
    const auto row = first_row(head, {}, format.terminator, any_row);
    if (!row && !head.is_all_there_is()) return std::nullopt;
    header.size = row ? row->end : 0;
  }
  const std::string_view body = head.text.substr(header.size);
  if (format.terminator != '\n' || format.records.counted) return header;
  if (format.records.json_records.empty()) {
    const bool has_line = body.find('\n', body.find_first_of("{[")) != none;
    if (!head.is_all_there_is() && !(in_haste && has_line)) return std::nullopt;
    const auto starts_with_index = [](const RecordFormat::Part& part) {
      const std::string path = plain_json_path(part.name);
      return part.is_guess || (!path.empty() && path.find_first_not_of("0123456789") == path.find('.'));
    };
    if (!needs_json_cutter(body, head.is_whole_text, std::ranges::all_of(format.parts, starts_with_index)))
      return header;
  }
  header.layout.kind = Layout::Kind::json_values;
  header.layout.terminator = '\0';
  return header;
}

std::optional<Header> find_header(Head head, const RecordFormat& format, bool in_haste) {
  if (!format.sharers.empty()) return find_shared_header(head, format, in_haste);
  if (!format.input_format.empty() && !format.list) return find_given_header(head, format, in_haste);
  if (format.looks_inside_records() && format.terminator == '\n') {
    const std::optional<bool> w3c = is_w3c_log(head);
    if (!w3c) return std::nullopt;
    if (*w3c) return Header{w3c_layout({}, format)};
  }
  if (format.list) return head.is_all_there_is() ? std::optional(find_list_header(head, format)) : std::nullopt;
  if (format.needs_names()) return recognise(head, format, in_haste);
  if (format.records.header) return find_table_header(head, format);
  return Header{layout_by_numbers(format, format.given_syntax())};
}

Layout w3c_layout(std::string_view line, const RecordFormat& format) {
  if (line.empty()) {
    Layout layout = layout_by_numbers(format, {});
    layout.kind = Layout::Kind::w3c;
    // No field has a name yet.
    for (size_t i = 0; i < format.parts.size(); ++i) {
      if (format.parts[i].is_named()) layout.fields[i] = INT_MAX;
    }
    return layout;
  }
  TableRow row{line.substr(std::string_view("#Fields:").size())};
  if (line.starts_with("#fields\t")) row.syntax = {FieldSyntax::Kind::separated, '\t'};
  Layout layout = layout_by_names(row, format, true);
  layout.kind = Layout::Kind::w3c;
  layout.name = line.starts_with("#f") ? "zeek" : "w3c";
  if (const std::vector<int> clients = log_columns_named(row, "client"); format.takes_client() && !clients.empty()) {
    layout.whole_record = false;
    layout.fields[0] = clients[0];
  }
  return layout;
}

}  // namespace hashcut
