// What RE2 needs for an expression, judged from its text. Compiling it to find out could itself break the budget.
#pragma once

#include <cstdint>
#include <string_view>

namespace hashcut {

struct PatternCost {
  uint64_t program = 0;    // bytes, at the peak of compiling
  uint64_t automaton = 0;  // bytes for the states of one DFA. With fewer, RE2 runs a hundred times slower, unannounced
};

// The expression is valid.
PatternCost cost_of(std::string_view expression);

}  // namespace hashcut
