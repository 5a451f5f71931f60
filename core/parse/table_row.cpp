#include "core/parse/table_row.h"

#include <algorithm>
#include <utility>

#include "core/base/rows.h"
#include "core/keys/parts.h"

namespace hashcut {

std::string normal_name(std::string_view name) {
  std::string normal(trim_blanks(name));
  std::ranges::transform(normal, normal.begin(), to_lower);
  return normal;
}

void TableRow::for_each_cell(const std::function<void(int, std::string_view)>& visit) const {
  std::string room;
  const auto take_room = [&](size_t size) { return room.assign(size, '\0').data(); };
  std::string_view rest = text, field;
  for (int number = 1;; ++number) {
    select_fields({&rest, 1}, syntax, 1, &field);
    if (is_gap(field, Gap::absent)) return;
    const std::string_view cell = trim_blanks(field);
    const bool is_text = syntax.kind == FieldSyntax::Kind::tsv && quoted_field_size(cell) == 0;
    visit(number, is_text ? cell : trim_blanks(unquote_csv(cell, take_room)));
    const auto used = static_cast<size_t>(field.data() + field.size() - rest.data());
    if (used == rest.size()) return;
    rest.remove_prefix(used + 1);
  }
}

size_t TableRow::cells() const {
  size_t count = 0;
  for_each_cell([&](int number, std::string_view /*cell*/) { count = number; });
  return count;
}

size_t TableRow::filled_cells() const {
  size_t filled = 0;
  for_each_cell([&](int /*number*/, std::string_view cell) { filled += !cell.empty(); });
  return filled;
}

std::vector<int> TableRow::columns_named(std::string_view name) const {
  const std::string wanted = normal_name(name);
  std::vector<int> alike, exact;
  for_each_cell([&](int number, std::string_view cell) {
    if (cell.size() == wanted.size() && normal_name(cell) == wanted) alike.push_back(number);
    if (cell == trim_blanks(name)) exact.push_back(number);
  });
  return exact.size() == 1 ? exact : alike;
}

const RecordFormat::Part* TableRow::missing_part(const RecordFormat& format) const {
  const auto missing = std::ranges::find_if(format.parts, [&](const RecordFormat::Part& part) {
    if (part.name.empty() || part.is_guess || !columns_named(part.name).empty()) return false;
    return !part.field || (part.is_selected && (cells() == 1 || std::cmp_greater(*part.field, cells())));
  });
  return missing == format.parts.end() ? nullptr : &*missing;
}

std::optional<TableRow> first_row(Head head, FieldSyntax syntax, char terminator,
                                  const std::function<bool(const TableRow&)>& accepts) {
  const std::string_view text = head.text;
  const auto place_of = [&](size_t offset) {
    return Place{offset, 1 + count_bytes(text.substr(0, offset), terminator)};
  };
  RecordEnds walk = Layout{.terminator = terminator, .syntax = syntax}.record_ends();
  walk.may_grow = !head.is_whole_text;
  uint32_t ends[batch_capacity];
  for (size_t start = 0; start < text.size();) {
    size_t count = walk.next(text, ends);
    if (count == 0 && !head.is_whole_text) break;
    if (count == 0 && walk.is_in_quotes()) throw unclosed_quote(place_of(start));
    if (count == 0) ends[count++] = static_cast<uint32_t>(text.size());
    for (const size_t end : std::span(ends, count)) {
      if (walk.text_after_quote && *walk.text_after_quote < end) throw text_after_quote(place_of(start));
      const TableRow row{without_cr(text.substr(start, end - start)), syntax, std::min(end + 1, text.size())};
      if (!row.text.empty() && accepts(row)) return row;
      start = end + 1;
    }
  }
  return std::nullopt;
}

}  // namespace hashcut
