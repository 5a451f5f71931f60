// How the LIST of `filter` is laid out. It has a key on each line, unless it plainly is a table, JSON or counts. Read
// as keys, those would match nothing, so they are read for what they are, or refused.
#include <fmt/format.h>
#include <hashcut/base/error.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/keys/list_entry.h"
#include "core/keys/quoting.h"
#include "core/parse/header.h"

namespace hashcut {
namespace {

constexpr size_t none = std::string_view::npos;
constexpr std::string_view advice = "say which part is the key with --list-key, or take whole lines with --list-key 0";

class ListHead {
 public:
  ListHead(Head head, const RecordFormat& format)
      : head_(head), format_(format), list_(*format.list), addresses_(format.keys.type == KeyType::address) {}

  Header header() const {
    if (format_.is(Selector::Kind::json) || format_.is(Selector::Kind::columns)) {
      if (is_json() && (list_.has_own_key || format_.is(Selector::Kind::json))) {
        return *find_json_header(head_, format_, false);
      }
      if (const auto header = format_.named_columns ? recognise_list(head_, format_) : std::nullopt) return *header;
      if (const auto row = format_.named_columns ? named_row() : std::nullopt) return header_by(*row, format_);
    }
    Header header{layout_by_numbers(format_, {}), addresses_ ? size_of_title() : 0};
    Layout& layout = header.layout;
    const int field = list_.has_own_key ? layout.fields[0].value_or(0) : 0;
    layout.counted = field == 2 && is_counts();
    layout.whole_record = field == 0 || layout.counted;
    layout.fields = {layout.whole_record ? 0 : field};
    layout.key_parts = 1;
    if (!layout.whole_record) layout.syntax = field_syntax();
    if (!list_.has_own_key && !format_.is_feed()) refuse_what_cannot_match();
    return header;
  }

 private:
  std::optional<TableRow> first_entry(FieldSyntax syntax, const std::function<bool(const TableRow&)>& accepts) const {
    return first_row(head_, syntax, format_.terminator, [&](const TableRow& row) {
      return !(format_.is_feed() && is_list_comment(row.text)) && accepts(row);
    });
  }

  std::optional<TableRow> first_entry(FieldSyntax syntax = {}) const {
    return first_entry(syntax, [](const TableRow&) { return true; });
  }

  template <typename Test>
  bool every_line(Test holds) const {
    return first_entry() && !first_entry({}, [&](const TableRow& row) { return !holds(row.text); });
  }

  std::string separators() const {
    const bool is_unusual =
        list_.input_syntax.is_separated() && !usual_separators.contains(list_.input_syntax.separator);
    return std::string(is_unusual ? 1 : 0, list_.input_syntax.separator).append(usual_separators);
  }

  // Whether it starts as JSON objects do, or with '[', as an array of strings.
  bool is_json(char bracket = '{') const {
    const std::string_view text = head_.text;
    const size_t opener = text.find_first_not_of(bracket == '{' ? "[ \t\r\n" : " \t\r\n");
    const size_t name = text.find_first_not_of(" \t\r\n", opener + 1);
    return opener != none && name != none && text[opener] == bracket && text[name] == '"';
  }

  bool is_counts() const {
    return every_line([](std::string_view line) {
      const size_t digits = line.find_first_not_of("0123456789");
      return digits != 0 && digits != none && line[digits] == '\t';
    });
  }

  // Further down a list of words, a line that is just the name is a key.
  std::optional<TableRow> named_row() const {
    if (list_.has_own_key) return find_named_row(head_, format_, separators());
    try {
      const auto row = find_named_row(head_, format_, separators());
      const bool fits =
          row && !row->missing_part(format_) && (row->cells() > 1 || row->end <= first_entry().value_or(*row).end);
      return fits ? row : std::nullopt;
    } catch (const RecordError&) {
      return std::nullopt;
    }
  }

  // A line that stands alone may be what a failed download left, and must not pass for an empty list.
  size_t size_of_title() const {
    const auto first = first_entry();
    if (!first || resembles_address(first->text)) return 0;
    if (first_entry({}, [&](const TableRow& row) { return row.end > first->end; })) return first->end;
    const std::string names = normal_name(first->text);
    const auto has = [&](std::string_view word) { return names.contains(word); };
    const bool is_header = has("ip") || has("addr") || has("cidr") || has("network");
    return is_header && names.find_first_of("<{:") == none ? first->end : 0;
  }

  FieldSyntax field_syntax() const {
    const auto first = first_entry();
    const FieldSyntax given = list_.input_syntax;
    if (!first || (given.is_separated() && first->text.contains(given.separator))) return given;
    if (format_.is_feed() || list_.input_kind == Selector::Kind::columns) {
      for (const char separator : std::string_view("\t,;|")) {
        if (first->text.contains(separator)) return format_.table_syntax(separator);
      }
    }
    return given.is_separated() ? FieldSyntax{} : given;
  }

  // The columns of a table with at least one record, if most of its rows have as many.
  size_t columns_under(char separator) const {
    size_t columns = 0, full_rows = 0, other_rows = 0, titles = 0;
    const auto lacks_header = [&](const TableRow& row) {
      if (columns == 0 && row.filled_cells() > 1) columns = row.cells();
      ++(columns == 0 ? titles : row.cells() == columns ? full_rows : other_rows);
      return titles > 3;
    };
    try {
      first_entry(format_.table_syntax(separator), lacks_header);
      return full_rows > 1 && full_rows > other_rows ? columns : 0;
    } catch (const RecordError&) {
      return 0;
    }
  }

  void refuse_what_cannot_match() const {
    if (list_.input_parts == 0) return;
    const auto has_more_parts = [&](std::string_view line) { return count_bytes(line, '\t') >= list_.input_parts; };
    if (is_counts() && every_line(has_more_parts)) {
      throw Error("every line is COUNT<TAB>KEY; take the keys with --list-key 2, or whole lines with --list-key 0");
    }
    const bool by_columns = list_.input_kind == Selector::Kind::columns;
    if (by_columns || list_.input_kind == Selector::Kind::json) {
      if (is_json('['))
        throw Error("it is a JSON array; write a key on each line, or take whole lines with --list-key 0");
      if (is_json()) throw Error(fmt::format("it is JSON; {}", advice));
      for (const char separator : separators()) {
        if (columns_under(separator) <= (separator == '\t' ? list_.input_parts : 1)) continue;
        const std::string& name = format_.parts[0].name;
        if (by_columns) throw Error(fmt::format("it is a table with no column {}; {}", excerpt(name), advice));
        if (first_entry(format_.table_syntax(separator))->columns_named(name).empty()) continue;
        throw Error(fmt::format("it is a table; {}", advice));
      }
    }
    const auto is_cell = [](std::string_view line) {
      return quoted_field_size(line) == line.size() && !is_quoted(line, "\n\r");
    };
    if (by_columns && every_line(is_cell)) throw Error(fmt::format("every line is a quoted cell; {}", advice));
    const auto has_several_fields = [&](std::string_view line) {
      return TableRow{line, list_.input_syntax}.cells() > list_.input_parts;
    };
    const bool fields_are_bare =
        !list_.input_syntax.has_quotes() && list_.input_syntax.kind != FieldSyntax::Kind::bracketed;
    if (list_.input_kind == Selector::Kind::fields && fields_are_bare && every_line(has_several_fields)) {
      throw Error(fmt::format("every line has several fields, so none can equal a key; {}", advice));
    }
  }

  const Head head_;
  const RecordFormat& format_;
  const RecordFormat::List& list_;
  const bool addresses_;
};

}  // namespace

Header find_list_header(Head head, const RecordFormat& format) { return ListHead(head, format).header(); }

}  // namespace hashcut
