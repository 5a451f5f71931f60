// The first records of a text, as rows that may be its header.
#pragma once

#include <functional>
#include <optional>

#include "core/parse/chunk.h"
#include "core/parse/record_format.h"

namespace hashcut {

// A header, with any title rows, lies within this many bytes.
inline constexpr size_t header_limit = 128 * 1024;

// The start of a text, in padded memory.
struct Head {
  bool is_all_there_is() const { return is_whole_text || text.size() >= header_limit; }

  std::string_view text;
  bool is_whole_text = false;
};

// A record as one syntax reads it.
struct TableRow {
  // Cells come without their quotes and the blanks around them, and are numbered from 1.
  void for_each_cell(const std::function<void(int number, std::string_view cell)>& visit) const;
  size_t cells() const;
  size_t filled_cells() const;
  // The columns with that name, whatever their case; or of those, the one that is spelled just so.
  std::vector<int> columns_named(std::string_view name) const;
  const RecordFormat::Part* missing_part(const RecordFormat& format) const;

  std::string_view text;
  FieldSyntax syntax;
  size_t end = 0;  // in the head, with its line ending
};

// Names are equal if this is.
std::string normal_name(std::string_view name);

// The first record that is not empty and that `accepts` takes. Throws a RecordError at one whose quotes are wrong.
std::optional<TableRow> first_row(Head head, FieldSyntax syntax, char terminator,
                                  const std::function<bool(const TableRow&)>& accepts);

}  // namespace hashcut
