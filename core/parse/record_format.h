#pragma once

#include <hashcut/scan/input.h>

#include <optional>
#include <string>
#include <vector>

#include "core/keys/fields.h"
#include "core/keys/quoting.h"

namespace hashcut {

// The options for one operand, checked, with what follows from them.
struct RecordFormat {
  struct Part {
    bool is_named() const { return !field && !name.empty(); }

    std::string name;          // a column or a JSON path
    std::optional<int> field;  // if it is given by number; 0 is the whole record
  };

  // What the LIST of `filter` knows of the input whose keys it is to match.
  struct List {
    bool has_own_key = false;
    Selector::Kind input_kind = Selector::Kind::record;
    size_t input_parts = 0;  // 0 if the key is the whole record
    FieldSyntax input_syntax;
    bool has_printed_keys;  // its lines are keys as `distinct` prints them for the input, so some may be JSON strings
  };

  // Throws a usage error if the options contradict each other.
  RecordFormat(const Operand& operand, RecordOptions record_options, const KeyOptions& key_options);

  bool is(Selector::Kind kind) const { return selector.kind == kind; }
  // As `count --mask` prints them.
  bool keys_may_be_ranges() const { return records.counted && keys.type == KeyType::address; }
  bool may_be_json() const { return is(Selector::Kind::json) || (list && list->has_own_key && named_columns); }
  bool has_counts() const { return records.weight || records.counted; }
  size_t binary_width() const;
  // As the options say, and for a table with that separator.
  FieldSyntax given_syntax() const;
  FieldSyntax table_syntax(char separator) const;
  // In a W3C log, `#` lines are then headers and comments.
  bool looks_inside_records() const;
  // Every regular expression that a worker compiles.
  std::vector<std::string> expressions() const;
  size_t pattern_count() const { return expressions().size(); }
  KeyOrigin key_origin() const;

  RecordOptions records;
  KeyOptions keys;
  Selector selector;
  std::optional<std::string> match;
  char terminator;

  // What is taken from each record: the parts of the key, then one for each condition, then the weight.
  std::vector<Part> parts;
  size_t key_parts = 0;
  bool named_columns = false;
  bool csv = false;              // unless the file turns out to be a W3C log
  bool stored_spelling = false;  // keys are only hashed, for a filter file or for `split`
  std::optional<List> list;
};

RecordFormat list_format(const RecordFormat& input, const std::optional<std::string>& list_key);

// The type that the options imply.
KeyOptions settle_key_options(KeyOptions keys, const RecordOptions& records);

}  // namespace hashcut
