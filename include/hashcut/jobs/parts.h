#pragma once

#include <hashcut/jobs/job.h>

#include <utility>

namespace hashcut {

struct PartsOptions : JobOptions {
  Operand input;
};

// What a job can ask of the records of some input. Values are cut after 64 KiB.
struct RecordParts {
  std::string format;  // as for --input-format; or "template", "pattern", or "text" if it has no names
  std::vector<std::pair<std::string, std::string>> named;
  std::vector<std::string> fields;  // from field 1 on
};

// Reads only as far as the first record that fits its format.
RecordParts parts(const PartsOptions& options);

}  // namespace hashcut
