// What was removed, added and changed between two operands.
#pragma once

#include <hashcut/jobs/job.h>

#include <cstdint>
#include <string>
#include <vector>

namespace hashcut {

struct DiffOptions : JobOptions {
  Operand before;
  Operand after;
  std::vector<std::string> ignore;  // columns, JSON paths or field numbers that are not compared
  bool total = false;               // give only how many keys were removed, added, changed and the same
};

// These count keys, and so does `results`, which is the sum of the first three.
struct DiffStatistics : Statistics {
  uint64_t removed = 0;
  uint64_t added = 0;
  uint64_t changed = 0;
  uint64_t same = 0;
};

// In key order, the records that the other operand lacks, each behind a mark and a tab: `-` if its key was removed, `+`
// if it was added, and `<` and `>` for the old and new records of a key that changed. JSON has a line for each key.
DiffStatistics diff(const DiffOptions& options, const Output& output);

}  // namespace hashcut
