// The exact intersection of two operands beside approximate ones. Errors are counted in the results themselves.
#pragma once

#include <hashcut/base/statistics.h>
#include <hashcut/jobs/intersect.h>

#include <cstdint>
#include <string>
#include <vector>

#include "tools/cli/measure/child.h"
#include "tools/cli/running/progress.h"

namespace hashcut::cli {

struct Method {
  std::string name;  // for people
  Words words;       // what makes `intersect` use it; none for the exact one
};

struct Trial {
  Method method;
  Statistics statistics;
  uint64_t false_positives = 0;
  uint64_t false_negatives = 0;
  double measured_fpr = 0;  // over the distinct keys of A that B lacks

  bool is_exact() const { return method.words.empty(); }
};

// `job` holds A and B, and `job_words` spell its other options for a child. The first trial is the exact one.
std::vector<Trial> compare_methods(SubtractOptions job, const Words& job_words, const std::vector<Method>& approximate,
                                   ProgressLine& progress);

}  // namespace hashcut::cli
