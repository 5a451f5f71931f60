// What the machine, the process's cgroup and its own limits allow.
#pragma once

#include <cstdint>
#include <string>

namespace hashcut {

uint64_t default_memory();
unsigned default_threads();
// How many threads `ulimit -v` and `ulimit -d` have room for, beside a job with this budget.
unsigned threads_with_room(uint64_t memory);

// The peak resident size of this process (VmHWM).
uint64_t peak_resident_bytes();

// The tightest limits of the process's cgroups and their ancestors, in either version.
struct CgroupLimits {
  uint64_t memory = UINT64_MAX;
  uint64_t cpus = UINT64_MAX;  // the quota, rounded up
};

// `root` stands before /proc and the mount points.
CgroupLimits cgroup_limits(const std::string& root = {});

}  // namespace hashcut
