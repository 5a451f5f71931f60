// How many results a job would have, from one pass in fixed memory with no disk.
#pragma once

#include <hashcut/jobs/distinct.h>
#include <hashcut/jobs/intersect.h>

#include <cstdint>

namespace hashcut {

// The true number lies from `low` to `high` for at least 95% of inputs. All three are equal if the operand that is
// sampled has fewer than 32,768 keys: of an intersection that is the smallest, or the first if any is a pipe.
struct Estimate {
  uint64_t results = 0;
  uint64_t low = 0;
  uint64_t high = 0;
  Statistics statistics;
};

// These count keys, so SetOptions::rows is a usage error.
Estimate estimate_distinct(const DistinctOptions& options);
Estimate estimate_intersection(const IntersectOptions& options);

}  // namespace hashcut
