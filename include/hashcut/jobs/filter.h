#pragma once

#include <hashcut/jobs/job.h>

#include <string>
#include <vector>

namespace hashcut {

// A list is a file of keys, of addresses and ranges, or of domains; or a table or JSON with the input's selector.
struct FilterOptions : JobOptions {
  Operand input;
  std::string list;  // one more for `in`, or with `invert` for `not_in`; may be empty
  bool invert = false;
  // The part of the lists' records that is the key: a field number, a column or a JSON path; "0" is the whole line.
  std::optional<std::string> list_key;
  std::vector<std::string> in;      // if there are any, a record's key must be in one of these lists
  std::vector<std::string> not_in;  // and it must be in none of these
  bool show_match = false;          // each record comes behind the record of `in` that it matches best, and a tab
};

// Every whole record that the lists and the conditions keep, repeats included, in input order.
Statistics filter(const FilterOptions& options, const Output& output);

}  // namespace hashcut
