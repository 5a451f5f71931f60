// The keys of one operand.
#pragma once

#include <hashcut/jobs/job.h>

#include <cstdint>

namespace hashcut {

struct DistinctOptions : SetOptions {
  Operand input;
};

Statistics distinct(const DistinctOptions& options, const Output& output);

// The keys that occur exactly once.
Statistics once(const DistinctOptions& options, const Output& output);

// The keys that occur 1 to `times` times.
Statistics at_most(uint64_t times, const DistinctOptions& options, const Output& output);

// The keys that occur `times` times or more.
Statistics at_least(uint64_t times, const DistinctOptions& options, const Output& output);

}  // namespace hashcut
