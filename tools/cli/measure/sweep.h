// One job under every combination of budget, strategy and thread count, and the user's own commands beside it.
#pragma once

#include <hashcut/base/statistics.h>

#include <cstdint>
#include <string>
#include <vector>

#include "tools/cli/measure/child.h"
#include "tools/cli/running/progress.h"

namespace hashcut::cli {

struct Sweep {
  std::vector<uint64_t> budgets;
  std::vector<std::string> strategies;
  std::vector<unsigned> threads;
  std::vector<std::string> rivals;  // shell commands
  uint64_t runs = 3;
  std::string temp_dir;
};

struct Combination {
  uint64_t memory = 0;
  std::string strategy;
  unsigned threads = 0;
  std::vector<Statistics> runs;

  // "hash, 2 threads".
  std::string method() const;
};

struct Rival {
  std::string command;
  std::vector<Statistics> runs;
};

struct Timings {
  // Budgets vary fastest. Of those that turn out to do the same work, only one is here.
  std::vector<Combination> combinations;
  std::vector<Rival> rivals;
  std::vector<std::string> notes;
};

// `job` is a command line without "hashcut".
// Throws if the job cannot be repeated, if it fails, or if two runs print different results.
Timings run_sweep(const Sweep& sweep, const std::string& title, const Words& job, ProgressLine& progress);

}  // namespace hashcut::cli
