// Counters that keys share by hash. A key's counter is never below its count, so a low one proves that the key is rare,
// at a fraction of the cost of a table.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/base/rows.h"

namespace hashcut {

class CountScreen {
 public:
  // The number of counters is a power of two.
  explicit CountScreen(std::span<uint16_t> counters) : counters_(counters) { std::ranges::fill(counters_, 0); }

  void add(const Columns& rows, const uint64_t* hashes) {
    uint16_t* const counters = counters_.data();
    const auto add_each = [&, mask = counters_.size() - 1, size = rows.size](auto count_of) {
      uint32_t highest = highest_;
#pragma GCC unroll 4
      for (size_t i = 0; i < size; ++i) {
        const uint32_t sum = counters[hashes[i] & mask] + count_of(i);
        counters[hashes[i] & mask] = static_cast<uint16_t>(sum);
        if (sum <= highest) [[likely]]
          continue;
        highest = counters[hashes[i] & mask] = capped(sum);
      }
      highest_ = static_cast<uint16_t>(highest);
    };
    if (rows.counts == nullptr) return add_each([](size_t) { return 1U; });
    add_each([&](size_t i) -> uint32_t { return capped(rows.counts[i]); });
  }

  bool any_may_reach(uint64_t count) const { return highest_ >= capped(count); }

  // Lists the indexes of the hashes whose keys may reach `count`, and returns how many.
  size_t sift(std::span<const uint64_t> hashes, uint64_t count, uint16_t* indexes) const {
    const uint16_t* const counters = counters_.data();
    const size_t mask = counters_.size() - 1;
    size_t size = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < hashes.size(); ++i) {
      indexes[size] = static_cast<uint16_t>(i);
      size += counters[hashes[i] & mask] >= capped(count);
    }
    return size;
  }

 private:
  static uint16_t capped(uint64_t count) { return static_cast<uint16_t>(std::min<uint64_t>(count, UINT16_MAX)); }

  std::span<uint16_t> counters_;
  uint16_t highest_ = 0;
};

}  // namespace hashcut
