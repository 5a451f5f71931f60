// Random files in every input format, together with what each of their records means.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/job.h"
#include "tests/support/sample_keys.h"

namespace hashcut::test {

enum class Format { lines, raw, nul, fields, delimited, quoted, csv, w3c, json, regex, access_log, counted, binary };

inline constexpr Format all_formats[] = {
    Format::lines, Format::raw,  Format::nul,   Format::fields,     Format::delimited, Format::quoted, Format::csv,
    Format::w3c,   Format::json, Format::regex, Format::access_log, Format::counted,   Format::binary};

struct SampleRecord {
  std::string row;  // as whole records are printed
  std::optional<SampleKey> key;
  uint64_t weight = 1;
  std::string value;  // equal for records that `diff` takes for equal
};

struct SampleFile {
  std::string bytes;
  std::string header;                 // what is printed in front of whole records
  std::vector<SampleRecord> records;  // less those that the job's conditions rule out
};

// Which keys a file holds: `records` draws from the numbers `first` to `first + distinct - 1`.
struct Draw {
  uint64_t records = 0;
  uint64_t first = 0;
  uint64_t distinct = 1;
  enum class Skew { flat, steep, sequential } skew = Skew::flat;
};

// Sets the options of `job` that read `format`, with random conditions and weights where it has parts for them.
// The command, the key type and the operands must be there already.
void choose_reading(Format format, Job& job, Random& random);

SampleFile sample_file(Format format, const Job& job, Shape shape, const Draw& draw, Random& random);

// The list for a filter that reads `format`.
SampleFile sample_list(Format format, const Job& job, Shape shape, const Draw& draw, Random& random);

// For text whose only control characters are tabs and line feeds.
std::string json_string(std::string_view text);

}  // namespace hashcut::test
