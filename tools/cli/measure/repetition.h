// What `bench` and `compare` share: the budgets to try, and how often.
#pragma once

#include <hashcut/base/resources.h>

#include <algorithm>
#include <vector>

#include "tools/cli/syntax/arguments.h"

namespace hashcut::cli {

// What `read` makes of each item of a list, without repeats.
template <typename Read>
auto read_list(const Arguments& arguments, const Option& option, Read read) {
  std::vector<decltype(read(Value{}))> items;
  for (const Value& value : arguments.items(option)) {
    if (!std::ranges::contains(items, read(value))) items.push_back(read(value));
  }
  return items;
}

inline uint64_t read_budget(const Value& value) {
  if (value.size() < least_memory) throw value.wanted("at least 16M");
  return value.size();
}

inline uint64_t read_runs(const Value& value) { return value.whole(1, 1000); }

}  // namespace hashcut::cli
