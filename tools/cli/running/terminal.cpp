#include "tools/cli/running/terminal.h"

#include <fmt/format.h>
#include <strings.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "core/io/file.h"

namespace hashcut::cli {

void print(std::string_view text) { File::borrow(STDOUT_FILENO, "standard output").write(text); }

void print_aside(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void say(std::string_view message) { print_aside(fmt::format("hashcut: {}\n", message)); }

std::string format_seconds(double seconds) {
  if (seconds < 0.01) return fmt::format("{:.1f} ms", seconds * 1000);
  if (seconds < 0.9995) return fmt::format("{:.0f} ms", seconds * 1000);
  if (seconds < 60) return fmt::format("{:.3g} s", seconds);
  auto whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string format_rate(double rate) { return fmt::format("{:.3g}%", 100 * rate); }

}  // namespace hashcut::cli
