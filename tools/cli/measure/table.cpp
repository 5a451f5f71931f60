#include "tools/cli/measure/table.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "tools/cli/running/terminal.h"
#include "tools/cli/syntax/command.h"

namespace hashcut::cli {
namespace {

constexpr size_t gap = 2;

// A line for each word of the titles; short titles stand at the bottom.
std::vector<Row> stacked(const Row& titles) {
  std::vector<Row> lines;
  for (size_t column = 0; column < titles.size(); ++column) {
    std::vector<std::string_view> words = pieces(titles[column], ' ');
    while (lines.size() < words.size()) lines.insert(lines.begin(), Row(titles.size()));
    for (size_t i = 0; i < words.size(); ++i) lines[lines.size() - words.size() + i][column] = words[i];
  }
  return lines;
}

}  // namespace

void print_table(const std::vector<Row>& rows) {
  Screen screen(STDOUT_FILENO);
  std::vector<Row> lines = stacked(rows.front());
  size_t title_lines = lines.size();
  lines.insert(lines.end(), rows.begin() + 1, rows.end());
  std::vector<size_t> widths(rows.front().size());
  for (const Row& line : lines) {
    for (size_t column = 0; column < widths.size(); ++column)
      widths[column] = std::max(widths[column], line[column].size());
  }
  for (size_t first = 1, end = 1; first < widths.size(); first = end) {
    size_t used = widths[0] + gap + widths[end++];
    while (end < widths.size() && (!screen.is_terminal || used + gap + widths[end] <= screen.width))
      used += gap + widths[end++];
    std::string part = first > 1 ? "\n" : "";
    for (size_t i = 0; i < lines.size(); ++i) {
      std::string line = fmt::format("{:{}}", lines[i][0], widths[0]);
      for (size_t column = first; column < end; ++column)
        line += fmt::format("{:>{}}", lines[i][column], gap + widths[column]);
      line.erase(line.find_last_not_of(' ') + 1);
      part += (i < title_lines ? screen.bold(line) : line) + '\n';
    }
    print(part);
  }
}

}  // namespace hashcut::cli
