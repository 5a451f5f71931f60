// Talking to the user.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/emit/screen.h"

namespace hashcut::cli {

// To standard output. Throws like any other write.
void print(std::string_view text);
// To standard error. A failure is ignored: there is nowhere left to report it.
void print_aside(std::string_view text);
// A line on standard error, after "hashcut: ".
void say(std::string_view message);

// "12 ms", "3.25 s", "4 min 05 s".
std::string format_seconds(double seconds);
// 0.0123 as "1.23%".
std::string format_rate(double rate);

}  // namespace hashcut::cli
