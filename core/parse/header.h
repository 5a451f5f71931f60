// Finding the layout of a text from its first records.
#pragma once

#include <hashcut/base/error.h>

#include "core/parse/table_row.h"

namespace hashcut {

inline constexpr std::string_view directive_stem = "ields";  // that is quick to search for

// Whether `line` names the fields of a W3C or Zeek log.
inline bool is_directive(std::string_view line) {
  return line.starts_with("#Fields:") || line.starts_with("#fields\t") || line.starts_with("#fields ");
}

// W3C and Zeek logs have their own names for what all logs have.
inline constexpr std::pair<std::string_view, std::string_view> log_column_aliases[] = {
    {"client", "c-ip"}, {"client", "id.orig_h"}, {"time", "ts"}};

struct Header {
  Layout layout;
  size_t size = 0;      // with the title rows and the line ending
  std::string columns;  // the names in a form that is equal for equal headers; empty unless the text is CSV
};

// Whether it starts as ASCII does in UTF-16 or UTF-32.
bool has_wide_characters(std::string_view text);

// These give nothing if they need more of the text, and throw an Error that lacks the file's name, or a RecordError
// within `head`. With `in_haste`, a first line is enough to judge JSON by.
std::optional<bool> has_bare_cr_line_ends(Head head);
std::optional<Header> find_header(Head head, const RecordFormat& format, bool in_haste);

// For the jobs of a batch. The ends of their headers count from the start of `head`.
std::optional<Header> find_shared_header(Head head, const RecordFormat& format, bool in_haste);

// For the records after a `#Fields:` line; `line` is empty for those before the first.
Layout w3c_layout(std::string_view line, const RecordFormat& format);

// The steps of find_header, of which the LIST of `filter` makes its own choice.
Layout layout_by_numbers(const RecordFormat& format, FieldSyntax syntax);
std::optional<Header> find_json_header(Head head, const RecordFormat& format, bool in_haste);
std::optional<TableRow> find_named_row(Head head, const RecordFormat& format, std::string_view separators);
Header header_by(const TableRow& row, const RecordFormat& format);
std::optional<Header> find_table_header(Head head, const RecordFormat& format);
Header find_list_header(Head head, const RecordFormat& format);

// For a text whose format is given, and for one whose parts are asked for by name; see recognition.cpp.
std::optional<Header> find_given_header(Head head, const RecordFormat& format, bool in_haste);
std::optional<Header> recognise(Head head, const RecordFormat& format, bool in_haste);
// Nothing unless the list is a log, logfmt, or a table with blanks between its columns.
std::optional<Header> recognise_list(Head head, const RecordFormat& format);

// "there is no NOUN 'name'", with the nearest of `names`, or else with those.
Error missing_name(std::string_view noun, const std::string& name, const std::vector<std::string>& names);

}  // namespace hashcut
