#include "core/emit/screen.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>

namespace hashcut {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Reads the variables, since setlocale would map the locale's files into the budget.
bool locale_is_utf8() {
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    std::string locale(environment(name));
    std::erase(locale, '-');
    if (!locale.empty()) return strcasestr(locale.c_str(), "utf8") != nullptr;
  }
  return false;
}

}  // namespace

Screen::Screen(int descriptor)
    : is_terminal(isatty(descriptor) != 0),
      takes_escapes(is_terminal && environment("TERM") != "dumb"),
      colour(takes_escapes && environment("NO_COLOR").empty()),
      unicode(locale_is_utf8()) {
  winsize size{};
  if (is_terminal && ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) width = size.ws_col;
}

std::string Screen::styled(std::string_view style, std::string_view text) const {
  return colour ? fmt::format("\x1b[{}m{}\x1b[m", style, text) : std::string(text);
}

std::string Screen::bar(double fraction, size_t columns) const {
  static constexpr std::array<std::string_view, 9> blocks{" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  auto eighths = static_cast<size_t>(std::ceil(std::clamp(fraction, 0.0, 1.0) * static_cast<double>(8 * columns)));
  std::string text;
  for (size_t column = 0; column < columns; ++column) {
    size_t filled = std::min<size_t>(eighths, 8);
    eighths -= filled;
    text += unicode ? blocks[filled] : filled >= 4 ? "#" : " ";
  }
  return text;
}

std::string with_commas(uint64_t number) {
  std::string text = std::to_string(number);
  for (size_t at = text.size(); at > 3;) text.insert(at -= 3, ",");
  return text;
}

}  // namespace hashcut
