#pragma once

#include <hashcut/scan/input.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/measure.h"
#include "core/keys/fields.h"
#include "core/keys/quoting.h"
#include "core/keys/tuple_key.h"

namespace hashcut {

struct Layout;
struct LogFormat;

inline constexpr std::string_view usual_separators = ",;\t|";

// The options for one operand, checked, with what follows from them.
struct RecordFormat {
  struct Part {
    // It is looked for by name in any format. A number is a name only in a header that has it.
    bool has_name() const { return !field && !name.empty(); }
    // And a format that lacks it is an error.
    bool is_named() const { return has_name() && !is_guess; }

    std::string name;
    std::optional<int> field;  // 0 is the whole record
    bool is_selected = false;  // by -c
    bool is_guess = false;     // it may be the time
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
  RecordFormat(const Operand& operand, RecordOptions record_options, const KeyOptions& key_options,
               bool for_listing = false);

  bool is(Selector::Kind kind) const { return selector.kind == kind; }
  // As `count --mask` prints them.
  bool keys_may_be_ranges() const { return records.counted && keys.type == KeyType::address; }
  bool may_be_json() const {
    return list ? is(Selector::Kind::json) || (list->has_own_key && named_columns)
                : input_format == "json" || (input_format.empty() && may_be_table());
  }
  // That its keys may come in.
  unsigned lanes() const { return keys.type == KeyType::text || value_part ? 1 : keys_may_be_ranges() ? 3 : 2; }
  bool has_counts() const { return weight_part || records.counted; }
  // Whether the records are what an earlier step on a cluster has written.
  bool is_later_step() const { return records.step == Step::group || records.step == Step::merge; }
  // Of the first selected part.
  KeyType first_type() const { return is_later_step() ? keys.type : shape.keys.type; }
  bool makes_tuples() const { return shape.is_tuple() && !is_later_step(); }
  bool interval_is_key() const { return makes_tuples() && shape.kinds.back() == KeyShape::Kind::interval; }
  // Neighbours are mostly in one interval, so they become one row with their count.
  bool counts_runs() const { return interval_is_key() && shape.kinds.size() == 1 && measure == Measure::count; }
  bool needs_time() const { return records.since || records.until || records.every; }
  // --ip with no selector.
  bool takes_client() const { return is(Selector::Kind::record) && first_type() == KeyType::address; }
  // Whether each text's format must be found out, and whether that may then be a table, JSON or logfmt.
  bool needs_names() const { return may_be_table() || (takes_client() && !records.counted); }
  bool may_be_table() const;
  // Lists in `layout` the parts that may be the time, of those that it `has`.
  void find_time(const std::function<bool(size_t part)>& has, Layout& layout) const;
  // The part whose gap shows that a record does not fit `layout`, if that can happen.
  std::optional<size_t> telling_part(const Layout& layout) const;
  // A LIST of addresses or domains, which may have comments, and must not be half read.
  bool is_feed() const { return list && (keys.type == KeyType::address || keys.domain); }
  // Whether any record may be ruled out.
  bool has_conditions() const { return pattern_count() > 0 || !records.where.empty() || needs_time(); }
  size_t binary_width() const;
  std::string_view separators() const {
    return records.delimiter ? std::string_view(&*records.delimiter, 1) : usual_separators;
  }
  // As the options say, and for a table with that separator.
  FieldSyntax given_syntax() const;
  FieldSyntax table_syntax(char separator) const;
  // In a W3C log, `#` lines are then headers and comments.
  bool looks_inside_records() const;
  // Every regular expression that a worker compiles.
  std::vector<std::string> expressions() const;
  size_t pattern_count() const { return expressions().size(); }

  RecordOptions records;
  KeyOptions keys;  // as later stages see them, for which a tuple is text
  KeyShape shape;
  Measure measure;
  Measure shown_measure;
  KeyOrigin key_origin;
  Selector selector;
  std::vector<std::string> matches;
  std::string input_format;  // empty if it is to be recognised
  std::shared_ptr<const LogFormat> log;
  std::optional<std::string> pattern;
  std::optional<std::string> time_format;
  char terminator;

  // What is taken from each record: the parts of the key, one for each condition, those below, and perhaps a last
  // one for a date, or for whether --pattern matches.
  std::vector<Part> parts;
  size_t key_parts = 0;
  std::optional<size_t> group_part;
  std::optional<size_t> weight_part;
  std::optional<size_t> value_part;  // of --distinct
  std::vector<size_t> time_parts;
  bool named_columns = false;
  bool csv = false;              // unless the file turns out to have another format
  bool stored_spelling = false;  // keys are only hashed, for a filter file or for `split`
  bool whole_counts = false;     // the counts of --counted are occurrences, and no measure
  bool lists_parts = false;      // for `hashcut parts`
  std::optional<List> list;
  std::vector<const RecordFormat*> sharers;  // of a batch, for whose sake alone this one reads

 private:
  void add_other_parts(const Operand& operand);
  KeyOrigin origin_of_keys() const;
  void read_counts_instead();
};

RecordFormat list_format(const RecordFormat& input, const std::optional<std::string>& list_key);

// The type that the options imply.
KeyOptions settle_key_options(KeyOptions keys, const RecordOptions& records);

}  // namespace hashcut
