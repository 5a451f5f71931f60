// The exact intersection of two operands beside approximate ones. Errors are counted in the results themselves.
#pragma once

#include <hashcut/base/statistics.h>
#include <hashcut/jobs/intersect.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/cli/measure/child.h"
#include "tools/cli/running/progress.h"

namespace hashcut::cli {

struct Method {
  std::string name;                    // for people
  std::optional<FilterLayout> layout;  // none for the exact one
  Words words;                         // what makes `intersect` use it
};

struct Trial {
  Method method;
  // Of the fastest run, with the highest peaks of all. The exact method's bits a key are the mean size of B's keys.
  Statistics statistics;
  uint64_t false_positives = 0;
  uint64_t false_negatives = 0;
  std::optional<double> measured_fpr;  // over the distinct keys of A that B lacks, if there are any
  std::optional<double> precision;     // the share of its results that are true, if it has any

  bool is_exact() const { return !method.layout; }
};

struct Comparison {
  SubtractOptions job;  // holds A and B
  Words job_words;      // spell its other options for a child
  std::vector<Method> approximate;
  std::vector<uint64_t> budgets;
  uint64_t runs = 1;
};

// For each budget, the exact trial and then the others.
std::vector<Trial> compare_methods(Comparison comparison, ProgressLine& progress);

}  // namespace hashcut::cli
