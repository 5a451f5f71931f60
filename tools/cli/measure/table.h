#pragma once

#include <string>
#include <vector>

namespace hashcut::cli {

using Row = std::vector<std::string>;

// Prints ASCII cells in columns, the first to the left and the others to the right. The first row holds the titles,
// which are wrapped at their spaces. A table too wide for the terminal is printed in parts, each with the first column.
void print_table(const std::vector<Row>& rows);

}  // namespace hashcut::cli
