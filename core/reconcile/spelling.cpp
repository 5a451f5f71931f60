// The part of Spelling for tables.
#include "core/reconcile/spelling.h"

#include <algorithm>
#include <utility>

#include "core/keys/parts.h"

namespace hashcut {
namespace {

// Cells are short, and a call of memchr would take longer. `text` is padded.
[[gnu::always_inline]] inline size_t size_before(Bytes text, char first, char second, char third) {
  constexpr uint64_t ones = UINT64_MAX / 255;
  for (size_t at = 0; at < text.size(); at += 8) {
    const auto word = load<uint64_t>(text.data() + at);
    const auto marks = [&](char byte) {
      const uint64_t zero_where_equal = word ^ (ones * static_cast<uint8_t>(byte));
      return (zero_where_equal - ones) & ~zero_where_equal & ones << 7;
    };
    const uint64_t found = marks(first) | marks(second) | marks(third);
    if (found != 0) return std::min(text.size(), at + static_cast<size_t>(std::countr_zero(found)) / 8);
  }
  return text.size();
}

[[gnu::always_inline]] inline size_t size_before(Bytes text, char byte) { return size_before(text, byte, byte, byte); }

// With both its quotes.
size_t size_of_csv_string(Bytes rest) {
  size_t size = 0;
  while (size < rest.size() && rest[size] == '"') {
    size = std::min(rest.size(), size + 2 + size_before(rest.substr(size + 1), '"'));
  }
  return size;
}

}  // namespace

void Spelling::begin(const Layout& layout, std::span<const Bytes> records) {
  is_json_ = layout.is_json();
  syntax_ = layout.syntax;
  if (comparison_.kind() == Comparison::Kind::by_name && layout.names != names_) {
    names_ = layout.names;
    places_ = names_ ? comparison_.places_of(*names_) : std::vector<size_t>();
  }
  is_in_order_ =
      syntax_.is_separated() && comparison_.ignored_fields().empty() && places_.size() == comparison_.columns();
  for (size_t i = 0; i < places_.size(); ++i) is_in_order_ = is_in_order_ && places_[i] == i;

  are_verbatim_ = comparison_.kind() == Comparison::Kind::bytes;
  if (are_verbatim_ || is_json_ || records.empty()) return;
  const Bytes all = between(records.front().data(), records.back().data() + records.back().size());
  are_plain_ = !all.contains('"') && (has_same_separator() || all.find(comparison_.separator()) == Bytes::npos);
  are_verbatim_ = are_plain_ && is_in_order_ && has_same_separator();
}

// `rest` has no data once its last cell has been taken.
inline Spelling::Cell Spelling::take_cell(Bytes& rest) const {
  Cell cell;
  size_t size = 0;
  if (!syntax_.is_separated()) {
    select_fields({&rest, 1}, syntax_, 1, &cell.text);
    size =
        is_gap(cell.text, Gap::absent) ? rest.size() : between(rest.data(), cell.text.data() + cell.text.size()).size();
  } else {
    if (syntax_.has_quotes() && rest.starts_with('"')) {
      size = syntax_.kind == FieldSyntax::Kind::csv ? size_of_csv_string(rest) : quoted_field_size(rest);
    }
    if (size >= 2) {
      cell = {rest.substr(1, size - 2), true};
    } else {
      cell = {rest.substr(0, size = size_before(rest, syntax_.separator))};
    }
  }
  rest = size == rest.size() ? Bytes() : rest.substr(size + 1);
  return cell;
}

char* Spelling::put_cell(char* to, Cell cell, bool is_plain) const {
  const char separator = comparison_.separator();
  for (Bytes rest = cell.text;;) {
    const size_t size = is_plain ? rest.size() : size_before(rest, separator, '"', '\r');
    to = put_padded(to, rest.substr(0, size));
    if (size == rest.size()) break;
    const char special = rest[size];
    rest.remove_prefix(std::min(rest.size(), size + 1 + (special == '"' && cell.has_doubled_quotes)));
    if (special != '\r' || special == separator) {
      *to++ = '"';
      *to++ = special == separator ? 's' : '"';
    } else if (!rest.starts_with('\n')) {
      *to++ = '\r';
    }
  }
  *to = separator;
  return to + 1;
}

char* Spelling::put_named_cells(char* to, Bytes& rest, bool is_plain) {
  cells_.assign(comparison_.columns(), {gap_part(Gap::empty)});
  for (size_t column = 0; column < places_.size() && rest.data() != nullptr; ++column) {
    const Cell cell = take_cell(rest);
    if (places_[column] != Comparison::left_out) cells_[places_[column]] = cell;
  }
  for (const Cell& cell : cells_) to = put_cell(to, cell, is_plain);
  return to;
}

// Cells that have no name follow those that have one.
char* Spelling::put_cells(char* to, Bytes record, bool is_plain) {
  if (!syntax_.is_separated()) record = trim_blanks(record);
  const std::vector<int>& ignored = comparison_.ignored_fields();
  int count = 0;
  if (std::ranges::any_of(ignored, [](int number) { return number < 0; })) {
    for (Bytes rest = record; rest.data() != nullptr; ++count) take_cell(rest);
  }
  Bytes rest = record;
  if (comparison_.kind() == Comparison::Kind::by_name) to = put_named_cells(to, rest, is_plain);
  for (int number = 1; rest.data() != nullptr; ++number) {
    const Cell cell = take_cell(rest);
    const auto names_it = [&](int other) { return number == (other > 0 ? other : count + 1 + other); };
    if (std::ranges::none_of(ignored, names_it)) to = put_cell(to, cell, is_plain);
  }
  return to;
}

char* Spelling::respell(char* to, Bytes record) {
  if (comparison_.kind() == Comparison::Kind::bytes) return put_padded(to, record);
  const char separator = comparison_.separator();
  const char* const start = to;
  if (is_json_) {
    char* const end = put_json_record(to, record);
    if (end == nullptr) return put_padded(to, record);
    if (comparison_.kind() == Comparison::Kind::json) return end;
    to = end;
  } else {
    const bool is_plain =
        are_plain_ || size_before(record, '"', '"', has_same_separator() ? '"' : separator) == record.size();
    if (is_plain && is_in_order_) {
      char* const copy = std::exchange(to, put_padded(to, record));
      if (!has_same_separator()) std::replace(copy, to, syntax_.separator, separator);
    } else {
      to = put_cells(to, record, is_plain);
    }
  }
  while (to != start && to[-1] == separator) --to;
  return to;
}

}  // namespace hashcut
