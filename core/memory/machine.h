// What the machine and the process's cgroup allow.
#pragma once

#include <cstdint>
#include <string>

namespace hashcut {

uint64_t default_memory();
unsigned default_threads();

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
