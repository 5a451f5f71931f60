// The texts that are made from the commands' definitions.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/syntax/command.h"

namespace hashcut::cli {

inline constexpr std::string_view tagline = "exact answers about huge files, inside a hard memory budget";
inline constexpr std::string_view about_input =
    "A FILE may be plain, compressed, or a tar or zip file. A directory stands for the files under it. No "
    "FILE, or -, is standard input. A record is a line, and its key is the whole line unless an option picks a part.";

const std::vector<Example>& first_examples();

// On the command or group that `words` start with, or with no words on the program.
std::string help_on(std::span<const std::string> words);

// In roff.
std::string man_page();

std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

// JSON Lines.
std::string option_listing();

}  // namespace hashcut::cli
