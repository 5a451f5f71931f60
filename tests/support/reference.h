// Every exact job, done naively in memory. It shares no code with the engine.
#pragma once

#include <string>
#include <vector>

#include "tests/support/job.h"
#include "tests/support/sample_files.h"

namespace hashcut::test {

using SampleOperand = std::vector<SampleRecord>;

// The results as they are printed, each with its ending, and without a header. For `diff`, one for each key.
std::vector<std::string> reference_results(const Job& job, const std::vector<SampleOperand>& operands);

}  // namespace hashcut::test
