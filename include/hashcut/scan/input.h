// What a job reads: files, how they divide into records, and which part of a record is its key.
#pragma once

#include <hashcut/keys/key_options.h>

#include <optional>
#include <string>
#include <vector>

namespace hashcut {

struct Selector {
  enum class Kind { record, fields, columns, json, regex };
  Kind kind = Kind::record;
  // Field numbers ("1", "-1"), column names or JSON paths; or one regular expression.
  std::vector<std::string> parts;
};

// Files that are read as one. "-", or no path at all, is standard input; a directory is the files under it.
struct Operand {
  std::vector<std::string> paths;
  Selector selector;
  std::optional<std::string> match;  // keep only the records that this regular expression finds
  // Each of these that is set replaces the one of RecordOptions for this operand.
  std::optional<char> delimiter;
  std::optional<std::string> encoding;
  std::optional<std::string> json_records;
};

// `part` is a JSON path beside a JSON selector, else a field number or a column name.
struct Condition {
  std::string part;
  std::string value;
  bool equal = true;
};

enum class Binary { none, u32, i32, u64, i64 };

enum class Invalid {
  by_cause,  // skip a record with no key, fail on text that is no integer
  skip,
  fail,
};

// Share `index` of `count`, from 1.
struct Slice {
  unsigned index = 1;
  unsigned count = 1;
};

// Applies to every operand. Each member is the command-line option of that name.
struct RecordOptions {
  bool raw = false;
  bool nul_terminated = false;
  bool header = false;
  bool counted = false;
  bool quoted = false;
  std::optional<char> delimiter;
  std::string encoding;
  Binary binary = Binary::none;
  std::vector<std::string> exclude;
  std::vector<Condition> where;
  std::optional<std::string> weight;
  Invalid invalid = Invalid::by_cause;
  std::optional<Slice> slice;
  bool as_lines = false;     // with `counted`: the keys came from lines, and are printed as those are
  std::string json_records;  // --records
};

}  // namespace hashcut
