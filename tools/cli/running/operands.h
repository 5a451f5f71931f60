// Sharing the paths, selectors and --match options of a command line among its operands.
#pragma once

#include <hashcut/scan/input.h>

#include <vector>

#include "tools/cli/syntax/arguments.h"

namespace hashcut::cli {

// All the paths as one operand, but for the first `skipped` words, which the command reads itself.
Operand read_operand(const Arguments& arguments, size_t skipped = 0);

// The same with no paths, for a job of a batch.
Operand read_pathless_operand(const Arguments& arguments);

// An operand a path; or, if `divider` (--with, --minus) was given, the paths before it and those after each.
std::vector<Operand> read_operands(const Arguments& arguments, const Option& divider);
// The same, for a command that takes exactly two.
std::vector<Operand> read_two_operands(const Arguments& arguments, const Option& divider);

}  // namespace hashcut::cli
