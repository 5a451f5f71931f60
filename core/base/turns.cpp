#include <hashcut/base/turns.h>

#include <chrono>
#include <thread>

namespace hashcut {
namespace {

// A turn usually comes sooner than the kernel can put a thread to sleep and wake it.
constexpr std::chrono::microseconds spin_time(50);

}  // namespace

bool Turns::wait(uint64_t ticket) const {
  const auto settled = [&] { return current_ >= ticket || abandoned_ <= ticket; };
  if (!settled()) {
    const auto deadline = std::chrono::steady_clock::now() + spin_time;
    while (!settled() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    for (uint32_t seen = changes_; !settled(); seen = changes_) changes_.wait(seen);
  }
  return ticket < abandoned_;
}

void Turns::pass() {
  ++current_;
  ++changes_;
  changes_.notify_all();
}

void Turns::abandon(uint64_t ticket) {
  uint64_t first = abandoned_;
  while (ticket < first && !abandoned_.compare_exchange_weak(first, ticket)) continue;
  ++changes_;
  changes_.notify_all();
}

}  // namespace hashcut
