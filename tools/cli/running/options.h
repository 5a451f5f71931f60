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
inline constexpr Option column{"column", 'c', "NAME,...",
                               "take these parts of a table, a log or JSON; see hashcut parts", Role::selector};
inline constexpr Option json{"json", 'j', "PATH,...", "take these values of a JSON record, such as request.host",
                             Role::selector};
inline constexpr Option json_records{"records", 0, "PATH", "the JSON records are the elements of the array at PATH",
                                     Role::operand};
inline constexpr Option regex{"regex", 'e', "RE", "take the first match, or its groups (RE2 syntax)", Role::selector};
inline constexpr Option integers{"int", 0, "", "keys are decimal integers", Role::key_form};
inline constexpr Option addresses{"ip", 0, "", "keys are IPv4 or IPv6 addresses, found in the record or part",
                                  Role::key_form};
inline constexpr Option mask{"mask", 0, "V4[,V6]", "keys are networks with these prefix lengths (V6: 64)",
                             Role::key_form};
inline constexpr Option domain{"domain", 0, "", "keys are the hosts of names, URLs or mail addresses, in lower case"};
inline constexpr Option ignore_case{"ignore-case", 'i', "", "fold ASCII letters to lower case"};
inline constexpr Option trim{"trim", 0, "", "drop blanks around the key"};
inline constexpr Option invalid{"invalid", 0, "skip|fail",
                                "what to do with a record that has no key, or a bad integer (default: skip the one, "
                                "fail on the other)"};

inline constexpr Option match{"match", 0, "RE", "read only the records that match", Role::operand};
inline constexpr Option exclude{"exclude", 0, "RE", "leave out the records that match; may be repeated"};
inline constexpr Option where{"where", 0, "CONDITION",
                              "read only the records where PART OP VALUE holds: = != for text, < <= > >= for numbers, "
                              "~ !~ for a regular expression; may be repeated"};
inline constexpr Option since{"since", 0, "TIME",
                              "read only the records from then on: 2027-01-02T10:15, @SECONDS, or 2h back"};
inline constexpr Option until{"until", 0, "TIME", "read only the records before then"};
inline constexpr Option time_part{"time", 0, "PART", "the part that is a record's time", Role::operand};
inline constexpr Option time_format{"time-format", 0, "FORMAT", "how it is written, as for strptime", Role::operand};
inline constexpr Option zone{"zone", 0, "NAME", "the zone of times with no offset, and of intervals (default: $TZ)"};
inline constexpr Option input_format{
    "input-format", 0, "NAME",
    "csv, w3c, zeek, json, logfmt, access, squid, haproxy, elb, s3 or syslog (default: as each file looks)",
    Role::operand};
inline constexpr Option log_format{"log-format", 0, "TEMPLATE", "the parts are the variables of this nginx template",
                                   Role::operand};
inline constexpr Option pattern{"pattern", 0, "RE", "the parts are the named groups; other records are left out",
                                Role::operand};
inline constexpr Option header{"header", 0, "", "each file's first record is a header"};
inline constexpr Option counted{"counted", 0, "", "records are COUNT<TAB>KEY, as count prints them"};
inline constexpr Option step{"step", 0, "read|group|merge", "for hashcut-dask: run one step of the job", Role::local};
inline constexpr Option binary{"binary", 0, "u32|i32|u64|i64", "records are packed little-endian integers"};
inline constexpr Option encoding{"encoding", 0, "NAME", "convert from this encoding (see iconv -l)", Role::operand};
inline constexpr Option zero_terminated{"zero-terminated", 'z', "", "records end in NUL, in and out", Role::key_form};
inline constexpr Option raw{"raw", 0, "", "keep empty lines, CRs, byte-order marks and leading NULs"};
inline constexpr Option weight{"weight", 0, "PART", "sum this decimal number instead of counting records"};
inline constexpr Option by{"by", 0, "sum|min|max|mean", "what to make of the weights (default: sum)"};
inline constexpr Option distinct_part{"distinct", 0, "PART",
                                      "count the different values of this part instead of records"};
inline constexpr Option every{"every", 0, "SPAN",
                              "put the record's interval in front of the key: 30s, 5m, 1h, up to 1d"};
inline constexpr Option per{"per", 0, "PART", "print the leaders for each value of this part"};
inline constexpr Option slice{"slice", 0, "I/N", "read only share I of N of the input, from 1", Role::local};

inline constexpr Option output{"output", 'o', "FILE", "write FILE, whole or not at all; .gz and .zst are compressed",
                               Role::session};
inline constexpr Option format{"format", 0, "plain|json", "json prints JSON Lines", Role::result};
inline constexpr Option key_format{"format", 0, "plain|json|csv|table",
                                   "json prints JSON Lines, csv has a header, and table is for people", Role::result};
inline constexpr Option order{"order", 0, "input|key|any",
                              "by first appearance (default for text), by key (default for --int and --ip), or as is "
                              "fastest",
                              Role::result};
inline constexpr Option rows{"rows", 0, "", "print whole records instead of their keys", Role::local};
inline constexpr Option keep{"keep", 0, "first|last|all",
                             "with --rows: which of a key's records to print (default: first)", Role::local};
inline constexpr Option exit_code{"exit-code", 0, "", "exit with status 3 if there is a result", Role::result};
inline constexpr Option total{"total", 0, "", "print only how many results there are", Role::result};

inline constexpr Option fpr{"fpr", 0, "P", "the rate of false positives to allow (default: 0.01)", Role::filter};
inline constexpr Option layout{"layout", 0, "blocked|classic", "blocked is faster, classic is smaller", Role::filter};
inline constexpr Option overfill{"overfill", 0, "", "go on even if the error rate passes twice the promised one",
                                 Role::filter};
inline constexpr Option with{"with", 0, "FILE", "start the next operand: this file and those after it", Role::divider};
inline constexpr Option plot{"plot", 0, "FILE", "also draw the measurements, as SVG", Role::session};

inline Section key_section() {
  return {"Keys",
          {&field, &delimiter, &quoted, &column, &json, &json_records, &regex, &integers, &addresses, &mask, &domain,
           &ignore_case, &trim, &invalid}};
}

inline Section record_section(const Options& more = {}) {
  Options all{&where,       &since, &until,  &match,   &exclude, &input_format, &log_format,      &pattern, &time_part,
              &time_format, &zone,  &header, &counted, &binary,  &encoding,     &zero_terminated, &raw,     &step};
  all.insert(all.end(), more.begin(), more.end());
  return {"Records", all};
}

// For a command that reads records.
inline std::vector<Section> job_sections(const Options& results, const Options& more_for_records = {}) {
  return {key_section(), record_section(more_for_records), {"Results", results}, resource_section()};
}

// For a command whose answer is a set of keys.
inline std::vector<Section> set_sections(const Options& more_for_records = {}) {
  return job_sections({&output, &key_format, &order, &rows, &keep, &total, &exit_code}, more_for_records);
}

}  // namespace hashcut::cli::option
