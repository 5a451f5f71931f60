// The names of the filters' layouts.
#pragma once

#include <hashcut/sets/filter_layout.h>

#include <string>

#include "tools/cli/syntax/command.h"
#include "tools/cli/syntax/value.h"

namespace hashcut::cli {

// For the commands that write no filter file.
inline constexpr Option any_layout{"layout", 0, "blocked|classic|fuse",
                                   "blocked is fastest, classic is smaller, fuse is smallest", Role::filter};

inline FilterLayout read_any_layout(const Value& value) {
  return value.choice(any_layout.choices(), {FilterLayout::blocked, FilterLayout::classic, FilterLayout::fuse});
}

inline std::string layout_name(FilterLayout layout) {
  if (layout == FilterLayout::blocked) return "blocked";
  if (layout == FilterLayout::classic) return "classic";
  return layout == FilterLayout::fuse ? "fuse" : "counting";
}

}  // namespace hashcut::cli
