// The one place that uses CLI11.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/cli/syntax/arguments.h"

namespace hashcut::cli {

// Appends the options of `command` to `given`, and returns the other words in order: operands, unknown options
// and "--".
std::vector<std::string> take_options(const Command& command, std::span<const std::string> words,
                                      std::vector<Arguments::Given>& given);

}  // namespace hashcut::cli
