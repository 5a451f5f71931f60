#pragma once

#include <hashcut/emit/output.h>

#include <cstdint>
#include <string>

#include "tools/cli/running/terminal.h"

namespace hashcut::cli {

// The table that `top` shows on a terminal. Rows are printed as they come, so any number of them fit the budget:
// the first has the highest count and sets the scale, and the key stands last, where it needs no width.
class Ranking {
 public:
  explicit Ranking(const Screen& screen) : screen_(screen) {}

  void add(const Result& result);

 private:
  void start(const Result& first);

  Screen screen_;
  bool started_ = false;
  uint64_t highest_ = 0;
  size_t count_width_ = 0;
  size_t bar_width_ = 0;
};

}  // namespace hashcut::cli
