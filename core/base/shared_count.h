// A count that workers add to once a batch. Each has its own cache line, so that they do not wait for each other.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

namespace hashcut {

class SharedCount {
 public:
  explicit SharedCount(unsigned workers) : parts_(workers) {}

  void add(unsigned worker, uint64_t amount) {
    std::atomic<uint64_t>& own = parts_[worker].count;
    own.store(own.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
  }

  // At any time.
  uint64_t sum() const {
    uint64_t sum = 0;
    for (const Part& part : parts_) sum += part.count.load(std::memory_order_relaxed);
    return sum;
  }

 private:
  struct alignas(128) Part {
    std::atomic<uint64_t> count = 0;
  };

  std::vector<Part> parts_;
};

}  // namespace hashcut
