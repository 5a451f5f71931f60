// Every exact job, done naively in memory. It shares no code with the engine.
#pragma once

#include "support/job.h"
#include "support/sample_files.h"

#include <string>
#include <vector>

namespace hashcut::test {

using SampleOperand = std::vector<SampleRecord>;

// The results as they are printed, each with its ending, and without a header.
std::vector<std::string> reference_results(const Job& job, const std::vector<SampleOperand>& operands);

}  // namespace hashcut::test
