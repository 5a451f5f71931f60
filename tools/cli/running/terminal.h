// Talking to the user.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace hashcut::cli {

// To standard output. Throws like any other write.
void print(std::string_view text);
// To standard error. A failure is ignored: there is nowhere left to report it.
void print_aside(std::string_view text);
// A line on standard error, after "hashcut: ".
void say(std::string_view message);

// What the screen behind a descriptor can show.
struct Screen {
  explicit Screen(int descriptor);

  std::string bold(std::string_view text) const { return styled("1", text); }
  std::string dim(std::string_view text) const { return styled("2", text); }
  std::string accent(std::string_view text) const { return styled("36", text); }
  // Exactly `columns` wide, and filled to `fraction` of that.
  std::string bar(double fraction, size_t columns) const;

  bool is_terminal = false;
  bool takes_escapes = false;
  bool colour = false;
  bool unicode = false;
  size_t width = 80;

 private:
  std::string styled(std::string_view style, std::string_view text) const;
};

// "1,234,567".
std::string with_commas(uint64_t number);
// "12 ms", "3.25 s", "4 min 05 s".
std::string format_seconds(double seconds);
// 0.0123 as "1.23%".
std::string format_rate(double rate);

}  // namespace hashcut::cli
