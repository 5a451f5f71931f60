// What `compare` prints and draws.
#pragma once

#include <string>
#include <vector>

#include "tools/cli/measure/comparison.h"

namespace hashcut::cli {

void print_json(const std::vector<Trial>& trials);
void print_report(const std::vector<Trial>& trials);
std::string draw_trials(const std::vector<Trial>& trials);

}  // namespace hashcut::cli
