// Finding a command by name, and saying what was probably meant when a name is wrong.
#pragma once

#include <hashcut/base/error.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/syntax/command.h"

namespace hashcut::cli {

// The command that the first word or two name. Throws a usage error if there is none.
const Command& command_named_by(std::span<const std::string> words);

// The words that can follow `group` ("bloom"), or with no group those that can follow "hashcut".
std::vector<std::string_view> names_under(std::string_view group = {});

inline bool is_group(std::string_view word) { return !word.empty() && !names_under(word).empty(); }

Error unknown_option(const Command& command, std::string_view word);

}  // namespace hashcut::cli
