// What a job reads: files, how they divide into records, and which part of a record is its key.
#pragma once

#include <hashcut/keys/key_options.h>

#include <chrono>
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

  // The command-line options of those names.
  std::optional<std::string> input_format;
  std::optional<std::string> log_format;
  std::optional<std::string> pattern;
  std::optional<std::string> time;
  std::optional<std::string> time_format;
};

// `part` is a field number or a name.
struct Condition {
  enum class Test {
    equals,  // as text
    matches,
    less,  // these compare decimal numbers, and do not hold for a part that is none
    at_most,
    greater,
    at_least,
  };

  std::string part;
  std::string value;
  bool equal = true;  // false keeps the records for which the test does not hold
  Test test = Test::equals;
};

// How the weights of a key become its measure.
enum class By { sum, min, max, mean };

enum class Binary { none, u32, i32, u64, i64 };

enum class Invalid {
  by_cause,  // skip a record with no key, fail on text that is no integer
  skip,
  fail,
};

// A job on a cluster has three steps, each of which is given the job's own options. What passes between them is not for
// keeping: its form may change with any release.
enum class Step {
  whole,
  read,   // `split --counts` of a slice
  group,  // reads a part of every slice
  merge,  // reads the results of every part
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
  std::string json_records;  // --records

  std::optional<std::chrono::sys_seconds> since;  // inclusive
  std::optional<std::chrono::sys_seconds> until;  // exclusive
  std::optional<std::string> zone;                // such as "Europe/Berlin"; default: that of TZ

  // For the jobs that count, as is `weight`.
  std::optional<By> by;
  std::optional<std::string> distinct;
  std::optional<std::chrono::seconds> every;
  std::optional<std::string> per;

  std::vector<std::string> also_match;  // as Operand::match; all must find the record
  Step step = Step::whole;
};

}  // namespace hashcut
