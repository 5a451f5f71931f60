#pragma once

#include <hashcut/jobs/job.h>

#include <string>

namespace hashcut {

struct FilterOptions : JobOptions {
  Operand input;
  std::string list;     // a file of keys, or of addresses and ranges; or a table or JSON with the input's selector
  bool invert = false;  // keep the records whose key is not listed, and those with no key
  // The part of the list's records that is the key: a field number, a column or a JSON path; "0" is the whole line.
  std::optional<std::string> list_key;
};

// Every whole record whose key is in the list, repeats kept, in input order.
Statistics filter(const FilterOptions& options, const Output& output);

}  // namespace hashcut
