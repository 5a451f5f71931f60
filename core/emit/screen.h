#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hashcut {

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

}  // namespace hashcut
