#pragma once

#include <chrono>
#include <thread>

namespace hashcut {

// Waits up to `time` for something that usually comes sooner than the kernel can put a thread to sleep and wake it.
// It leaves the core to a sibling thread meanwhile, and the CPU to any process that wants it, such as a pipe's writer.
template <typename Condition>
void spin_until(Condition holds, std::chrono::microseconds time) {
  const auto deadline = std::chrono::steady_clock::now() + time;
  for (; std::chrono::steady_clock::now() < deadline; std::this_thread::yield()) {
    for (int i = 0; i < 128; ++i) {
      if (holds()) return;
#ifdef __x86_64__
      __builtin_ia32_pause();
#endif
    }
  }
}

}  // namespace hashcut
