// Picking a field out of each of a batch of records, which lie in padded memory.
#pragma once

#include <span>
#include <string_view>

namespace hashcut {

struct FieldSyntax {
  enum class Kind {
    blanks,     // runs of blanks, as in awk
    bracketed,  // the same, but "..." and [...] are one field, which comes without them
    separated,  // each separator
    csv,        // each separator outside quotes; the field comes as it is written, for `unquote_csv`
    tsv,        // the same with tabs, but a quote that is out of order is text
  };
  Kind kind = Kind::blanks;
  char separator = ',';

  bool is_separated() const { return kind != Kind::blanks && kind != Kind::bracketed; }
  bool has_quotes() const { return kind == Kind::csv || kind == Kind::tsv; }
  FieldSyntax without_quotes() const { return {has_quotes() ? Kind::separated : kind, separator}; }
};

// Field 1 is the first, -1 the last and 0 the whole record. One that is not there is Gap::absent.
void select_fields(std::span<const std::string_view> records, FieldSyntax syntax, int number, std::string_view* fields);

// The size of the tab-separated field that starts `rest`, if its quotes are in order; else 0.
size_t quoted_field_size(std::string_view rest);

// The text of a CSV field. `room(size)` gives the memory for one that holds doubled quotes.
template <typename Room>
std::string_view unquote_csv(std::string_view field, Room room) {
  if (!field.starts_with('"')) return field;
  field.remove_prefix(1);
  if (field.ends_with('"')) field.remove_suffix(1);
  if (!field.contains('"')) return field;
  char* const text = room(field.size());
  size_t size = 0;
  for (size_t i = 0; i < field.size(); i += field[i] == '"' ? 2 : 1) text[size++] = field[i];
  return {text, size};
}

}  // namespace hashcut
