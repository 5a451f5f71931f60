#include "core/parse/header.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>

#include <algorithm>

#include "core/base/rows.h"
#include "core/base/text.h"
#include "core/keys/parts.h"

namespace hashcut {
namespace {

constexpr size_t most_columns_shown = 30;

std::string normal_name(std::string_view name) {
  std::string normal(trim_blanks(name));
  std::ranges::transform(normal, normal.begin(), to_lower);
  return normal;
}

std::string_view without_cr(std::string_view line) { return line.substr(0, line.size() - line.ends_with('\r')); }

// A record that may be the header, as one syntax reads it.
struct Row {
  std::string_view text;
  FieldSyntax syntax;
  size_t end = 0;

  template <typename Visit>
  void for_each_cell(Visit visit) const {
    std::string room;
    for (int number = 1;; ++number) {
      std::string_view field;
      select_fields({&text, 1}, syntax, number, &field);
      if (is_gap(field, Gap::absent)) return;
      visit(number, trim_blanks(unquote_csv(trim_blanks(field), [&](size_t size) {
              room.resize(size);
              return room.data();
            })));
    }
  }

  size_t filled_cells() const {
    size_t filled = 0;
    for_each_cell([&](int /*number*/, std::string_view cell) { filled += !cell.empty(); });
    return filled;
  }

  // 0 if there is none.
  int column_named(std::string_view name) const {
    const std::string wanted = normal_name(name);
    int found = 0;
    for_each_cell([&](int number, std::string_view cell) {
      if (found == 0 && cell.size() == wanted.size() && normal_name(cell) == wanted) found = number;
    });
    return found;
  }

  // Of columns whose names differ only in case, the one that is spelled as asked.
  int only_column_named(std::string_view name) const {
    std::vector<int> alike, exact;
    for_each_cell([&](int number, std::string_view cell) {
      if (normal_name(cell) == normal_name(name)) alike.push_back(number);
      if (cell == trim_blanks(name)) exact.push_back(number);
    });
    if (alike.size() == 1 || exact.size() == 1) return alike.size() == 1 ? alike[0] : exact[0];
    throw Error(fmt::format("columns {} and {} are both named {}; pick one by number, with -f, -q, -d and --header",
                            alike[0], alike[1], excerpt(name)));
  }

  const RecordFormat::Part* missing_part(const RecordFormat& format) const {
    const auto missing = std::ranges::find_if(format.parts, [&](const RecordFormat::Part& part) {
      return !part.field && !part.name.empty() && column_named(part.name) == 0;
    });
    return missing == format.parts.end() ? nullptr : &*missing;
  }
};

Layout layout_by(const Row& header, const RecordFormat& format) {
  if (const auto* missing = format.named_columns ? header.missing_part(format) : nullptr) {
    std::string names;
    header.for_each_cell([&](int number, std::string_view cell) {
      if (static_cast<size_t>(number) <= most_columns_shown) names += (number > 1 ? ", " : "") + excerpt(cell);
      if (static_cast<size_t>(number) == most_columns_shown + 1) names += " and more";
    });
    throw Error(fmt::format("there is no column {}; the columns are {}", excerpt(missing->name), names));
  }
  Layout layout{header.syntax};
  for (const RecordFormat::Part& part : format.parts) {
    layout.fields.push_back(part.field || part.name.empty() || !format.named_columns
                                ? part.field.value_or(0)
                                : header.only_column_named(part.name));
  }
  return layout;
}

// The first record that is not empty and that `accepts` takes. Throws a RecordError at one whose quotes are wrong.
template <typename Accepts>
std::optional<Row> first_row(std::string_view head, bool complete, FieldSyntax syntax, char terminator,
                             Accepts accepts) {
  const Chunk chunk{head, {0, 1}};
  RecordEnds walk = Layout{syntax}.record_ends(terminator);
  uint32_t ends[batch_capacity];
  for (size_t start = 0; start < head.size();) {
    size_t count = walk.next(head, ends);
    if (count == 0 && (!complete || head.size() >= header_limit)) break;
    if (count == 0 && walk.quotes.inside != 0) throw unclosed_quote(chunk.place_of(start, terminator));
    if (count == 0) ends[count++] = static_cast<uint32_t>(head.size());
    for (const size_t end : std::span(ends, count)) {
      if (walk.text_after_quote && *walk.text_after_quote < end)
        throw text_after_quote(chunk.place_of(start, terminator));
      const Row row{without_cr(head.substr(start, end - start)), syntax, std::min(end + 1, head.size())};
      if (!row.text.empty() && accepts(row)) return row;
      start = end + 1;
    }
  }
  return std::nullopt;
}

// Of the separators that give the header every name, the one that finds it earliest and then has most cells wins.
std::optional<Row> find_named_header(std::string_view head, bool complete, const RecordFormat& format) {
  const auto& delimiter = format.records.delimiter;
  const auto rank = [&](const Row& row) {
    return std::tuple(row.missing_part(format) != nullptr, row.end, SIZE_MAX - row.filled_cells());
  };
  const auto is_header = [&](const Row& row) { return row.filled_cells() > 1 || !row.missing_part(format); };
  std::optional<Row> best;
  std::optional<RecordError> misquoted;
  // The terminator comes first and stands for no separator: in a file of one column, a comma is text.
  for (const char separator :
       delimiter ? std::string(1, *delimiter) : std::string{format.terminator, ',', ';', '\t', '|'}) {
    try {
      const auto row = first_row(head, complete, {FieldSyntax::Kind::csv, separator}, format.terminator, is_header);
      if (row && (!best || rank(*row) < rank(*best))) best = row;
    } catch (const RecordError& error) {
      // Under a wrong separator, right quotes look wrong too.
      if (!misquoted || separator == ',') misquoted = error;
    }
  }
  if (best && (complete || !best->missing_part(format))) return best;
  if (!complete) return std::nullopt;
  if (misquoted) throw RecordError(*misquoted);
  // Only titles: the first is shown as the one column that there is.
  return first_row(head, complete, {FieldSyntax::Kind::csv, delimiter.value_or(format.terminator)}, format.terminator,
                   [](const Row&) { return true; });
}

FieldSyntax given_syntax(const RecordFormat& format) {
  using Kind = FieldSyntax::Kind;
  const RecordOptions& records = format.records;
  if (records.delimiter) return {format.csv ? Kind::csv : Kind::separated, *records.delimiter};
  return {records.quoted ? Kind::bracketed : Kind::blanks};
}

}  // namespace

std::optional<bool> has_bare_cr_line_ends(std::string_view head, bool complete) {
  if (head.find('\n') != std::string_view::npos) return false;
  return complete ? std::optional(without_cr(head).find('\r') != std::string_view::npos) : std::nullopt;
}

std::optional<bool> is_w3c_log(std::string_view head, bool complete) {
  while (head.starts_with('#') || head.starts_with('\r') || head.starts_with('\n')) {
    if (head.starts_with(w3c_directive)) return true;
    head.remove_prefix(std::min(head.find('\n'), head.size() - 1) + 1);
  }
  return head.empty() && !complete ? std::nullopt : std::optional(false);
}

std::optional<Header> find_header(std::string_view head, bool complete, const RecordFormat& format) {
  const FieldSyntax syntax = given_syntax(format);
  if (!format.named_columns && !format.records.header) return Header{layout_by({{}, syntax}, format)};
  const auto row = format.named_columns
                       ? find_named_header(head, complete, format)
                       : first_row(head, complete, syntax, format.terminator, [](const Row&) { return true; });
  if (!row && !complete) return std::nullopt;
  if (!row && head.find_first_not_of(std::string_view("\r\n\0", 3)) == std::string_view::npos &&
      head.size() < header_limit) {
    return Header{{syntax, false, std::vector<int>(format.parts.size())}, head.size()};
  }
  if (!row) throw Error(fmt::format("no header ends within the first {}", format_size(header_limit)));
  Header header{layout_by(*row, format), row->end};
  if (!format.csv) return header;
  header.columns = row->syntax.separator;
  row->for_each_cell([&](int /*number*/, std::string_view cell) { header.columns += normal_name(cell) + '\n'; });
  return header;
}

Layout w3c_layout(std::string_view text, const RecordFormat& format) {
  if (text.empty()) return {{}, true, std::vector<int>(format.parts.size())};
  const Row row{without_cr(text.substr(0, text.find('\n')).substr(w3c_directive.size())), {}};
  Layout layout = layout_by(row, format);
  layout.w3c = true;
  if (format.is(Selector::Kind::record) && format.keys.type == KeyType::address) {
    layout.fields[0] = row.column_named("c-ip");
  }
  return layout;
}

}  // namespace hashcut
