#pragma once

#include <hashcut/jobs/job.h>

#include <string>

namespace hashcut {

struct FilterOptions : JobOptions {
  Operand input;
  std::string list;     // a file with one key a line; for addresses also `#` comments and CIDR ranges
  bool invert = false;  // keep the records whose key is not listed, and those with no key
};

// Every whole record whose key is in the list, repeats kept, in input order.
Statistics filter(const FilterOptions& options, const Output& output);

}  // namespace hashcut
