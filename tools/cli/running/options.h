// The options that several commands share.
#pragma once

#include <vector>

#include "tools/cli/running/resource_options.h"
#include "tools/cli/syntax/command.h"

namespace hashcut::cli::option {

inline constexpr Option field{"field", 'f', "N,...",
                              "take these fields: 1 is the first, -1 the last, 0 the whole record", Role::selector};
inline constexpr Option delimiter{"delimiter", 'd', "CHAR", "split at each CHAR, not at runs of blanks; \\t is a tab",
                                  Role::operand};
inline constexpr Option quoted{"quoted", 'q', "", "a field in \"...\" or [...] is one field; with -d, CSV quoting"};
inline constexpr Option column{"column", 'c', "NAME,...", "take these columns of a CSV file or a W3C log",
                               Role::selector};
inline constexpr Option json{"json", 'j', "PATH,...", "take these values of a JSON record, such as request.host",
                             Role::selector};
inline constexpr Option json_records{"records", 0, "PATH", "with -j: the records are the elements of the array at PATH",
                                     Role::operand};
inline constexpr Option regex{"regex", 'e', "RE", "take the first match, or its groups (RE2 syntax)", Role::selector};
inline constexpr Option integers{"int", 0, "", "keys are decimal integers", Role::key_form};
inline constexpr Option addresses{"ip", 0, "", "keys are IPv4 or IPv6 addresses, found in the record or part",
                                  Role::key_form};
inline constexpr Option mask{"mask", 0, "V4[,V6]", "keys are networks with these prefix lengths (V6: 64)",
                             Role::key_form};
inline constexpr Option ignore_case{"ignore-case", 'i', "", "fold ASCII letters to lower case"};
inline constexpr Option trim{"trim", 0, "", "drop blanks around the key"};
inline constexpr Option invalid{"invalid", 0, "skip|fail",
                                "what to do with a record that has no key, or a bad integer (default: skip the one, "
                                "fail on the other)"};

inline constexpr Option match{"match", 0, "RE", "read only the records that match", Role::operand};
inline constexpr Option exclude{"exclude", 0, "RE", "leave out the records that match; may be repeated"};
inline constexpr Option where{"where", 0, "PART=VALUE",
                              "read only the records whose field, column or JSON path is VALUE (!= for is not); may be "
                              "repeated"};
inline constexpr Option header{"header", 0, "", "each file's first record is a header"};
inline constexpr Option counted{"counted", 0, "", "records are COUNT<TAB>KEY, as count prints them"};
inline constexpr Option as_lines{"as-lines", 0, "", "with --counted: the keys came from lines, so print them as such"};
inline constexpr Option binary{"binary", 0, "u32|i32|u64|i64", "records are packed little-endian integers"};
inline constexpr Option encoding{"encoding", 0, "NAME", "convert from this encoding (see iconv -l)", Role::operand};
inline constexpr Option zero_terminated{"zero-terminated", 'z', "", "records end in NUL, in and out", Role::key_form};
inline constexpr Option raw{"raw", 0, "", "keep empty lines, CRs, byte-order marks and leading NULs"};
inline constexpr Option weight{"weight", 0, "PART", "sum this field, column or JSON path instead of counting"};
inline constexpr Option slice{"slice", 0, "I/N", "read only share I of N of the input, from 1", Role::local};

inline constexpr Option output{"output", 'o', "FILE", "write FILE, whole or not at all; .gz and .zst are compressed",
                               Role::session};
inline constexpr Option format{"format", 0, "plain|json", "json prints JSON Lines", Role::result};
inline constexpr Option order{"order", 0, "input|key|any",
                              "by first appearance (default for text), by key (default for --int and --ip), or as is "
                              "fastest",
                              Role::result};
inline constexpr Option rows{"rows", 0, "", "print the whole first record with each key", Role::local};
inline constexpr Option total{"total", 0, "", "print only how many results there are", Role::result};

inline constexpr Option fpr{"fpr", 0, "P", "the rate of false positives to allow (default: 0.01)", Role::filter};
inline constexpr Option layout{"layout", 0, "blocked|classic", "blocked is faster, classic is smaller", Role::filter};
inline constexpr Option overfill{"overfill", 0, "", "go on even if the error rate passes twice the promised one",
                                 Role::filter};
inline constexpr Option with{"with", 0, "FILE", "start the next operand: this file and those after it", Role::divider};
inline constexpr Option plot{"plot", 0, "FILE", "also draw the measurements, as SVG", Role::session};

inline Section key_section() {
  return {"Keys",
          {&field, &delimiter, &quoted, &column, &json, &json_records, &regex, &integers, &addresses, &mask,
           &ignore_case, &trim, &invalid}};
}

inline Section record_section(const Options& more = {}) {
  Options all{&match, &exclude, &where, &header, &counted, &as_lines, &binary, &encoding, &zero_terminated, &raw};
  all.insert(all.end(), more.begin(), more.end());
  return {"Records", all};
}

// For a command that reads records.
inline std::vector<Section> job_sections(const Options& results, const Options& more_for_records = {}) {
  return {key_section(), record_section(more_for_records), {"Results", results}, resource_section()};
}

// For a command whose answer is a set of keys.
inline std::vector<Section> set_sections(const Options& more_for_records = {}) {
  return job_sections({&output, &format, &order, &rows, &total}, more_for_records);
}

}  // namespace hashcut::cli::option
