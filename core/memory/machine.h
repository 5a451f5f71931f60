// What the machine and the process's cgroup allow.
#pragma once

#include <cstdint>

namespace hashcut {

uint64_t default_memory();
unsigned default_threads();

// The peak resident size of this process (VmHWM).
uint64_t peak_resident_bytes();

}  // namespace hashcut
