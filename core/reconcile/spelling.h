// Spells a record so that two are the same bytes exactly if a Comparison takes them for equal.
//
//     cells   joined by one separator, without empty ones at the end; in a cell, a quote is "" and the separator "s
//     JSON    without blanks and needless escapes, and with the members of each object sorted
//
// So a row with no quotes, whose columns stand in the first operand's order, is its own spelling.
#pragma once

#include <deque>
#include <unordered_set>

#include "core/base/bytes.h"
#include "core/reconcile/comparison.h"
#include "core/reconcile/json_values.h"

namespace hashcut {

// One worker's.
class Spelling {
 public:
  explicit Spelling(Comparison& comparison) : comparison_(comparison) {}

  // For the records of one batch.
  void begin(const Layout& layout, std::span<const Bytes> records);
  size_t most_bytes(Bytes record) const { return 2 * record.size() + comparison_.columns() + 1; }
  // Writes to padded memory, and returns the end.
  char* put(char* to, Bytes record) {
    const bool is_own_spelling = are_verbatim_ && !record.ends_with(comparison_.separator());
    return is_own_spelling ? put_padded(to, record) : respell(to, record);
  }

 private:
  struct Cell {
    Bytes text;
    bool has_doubled_quotes = false;
  };

  bool has_same_separator() const { return syntax_.is_separated() && syntax_.separator == comparison_.separator(); }
  char* respell(char* to, Bytes record);
  // A plain record has nothing that needs an escape.
  Cell take_cell(Bytes& rest) const;
  char* put_cell(char* to, Cell cell, bool is_plain) const;
  char* put_cells(char* to, Bytes record, bool is_plain);
  char* put_named_cells(char* to, Bytes& rest, bool is_plain);

  // These give null or false for broken JSON.
  char* put_json_record(char* to, Bytes record);
  char* put_members(char* to, JsonChildren& members, size_t depth);
  bool is_ignored(const JsonChildren::Child& child, size_t index);
  char* put_json(char* to, Bytes value, size_t depth);
  bool find_cells(Bytes value, size_t depth);
  void enter(const JsonChildren::Child& child, size_t index);
  void leave_out();

  Comparison& comparison_;
  bool is_json_ = false;
  FieldSyntax syntax_;
  std::shared_ptr<const std::vector<std::string>> names_;  // that `places_` is for
  std::vector<size_t> places_;
  bool is_in_order_ = false;                       // all cells are compared, where they stand
  bool are_plain_ = false, are_verbatim_ = false;  // all records of the batch

  std::vector<Cell> cells_;
  std::vector<JsonChildren::Child> members_;  // of the objects that are open
  std::deque<std::string> decoded_names_;
  std::string path_, text_;
  std::unordered_set<std::string> paths_left_out_;
};

}  // namespace hashcut
