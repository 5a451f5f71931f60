// What `bench` prints and draws.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/cli/measure/sweep.h"

namespace hashcut::cli {

struct Benchmark {
  std::string name;   // the same at every scale
  std::string title;  // with the size of generated input
  std::optional<double> scale;
  Timings timings;
};

void print_json(const Benchmark& benchmark);
void print_report(const Benchmark& benchmark);

// Time against the budget; or, for jobs that ran at several scales, time and memory against the input.
std::string draw_budgets(const std::vector<Benchmark>& benchmarks);
std::string draw_growth(const std::vector<Benchmark>& benchmarks);

}  // namespace hashcut::cli
