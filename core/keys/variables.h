// Cutting lines by a template such as `$client [$time] "$request"`. One variable is taken off all the lines of a batch
// before the next, so that the CPU has many lines under way at once.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace hashcut {

// A variable, and the text that follows it. With no such text, it runs as far as it can.
struct TemplateStep {
  std::string literal;
  bool spans_blanks = false;
  bool is_number = false;  // it starts with a digit or a sign, perhaps behind blanks
};

// Takes the step off each of the padded `rests`. A quote behind a backslash ends nothing. Where the literal is missing,
// the value is what there is and the rest is Gap::absent, as are all later values.
void take_variables(const TemplateStep& step, std::span<std::string_view> rests, std::string_view* values);

// Cuts each padded text at its first `byte`, if it has one.
void keep_before(char byte, std::span<std::string_view> texts);

}  // namespace hashcut
