// The problems that `bench` runs when it is given no job.
#pragma once

#include <functional>
#include <string>

#include "tools/cli/measure/child.h"
#include "tools/cli/running/progress.h"

namespace hashcut::cli {

struct Classic {
  std::string name;   // the same at every scale
  std::string title;  // with the size of the input
  Words job;
};

// Generates each problem's input, `scale` times the usual size, in temporary files that last while `visit` runs.
void for_each_classic(double scale, const std::string& temp_dir, ProgressLine& progress,
                      const std::function<void(const Classic&)>& visit);

}  // namespace hashcut::cli
