#pragma once

#include <hashcut/base/entries.h>

#include <algorithm>
#include <cstdint>
#include <span>

namespace hashcut {

// Counters that keys share by hash. A key's counter is never below its count, so a low one proves that the key is rare,
// at a fraction of the cost of a table.
class CountScreen {
 public:
  // The number of counters is a power of two.
  explicit CountScreen(std::span<uint16_t> counters) : counters_(counters) { std::ranges::fill(counters_, 0); }

  template <typename Key>
  void add(const Entries<Key>& entries, const uint64_t* hashes) {
    uint16_t highest = highest_;
    for (size_t i = 0; i < entries.size; ++i) {
      uint16_t& counter = counter_of(hashes[i]);
      counter = capped(uint64_t{counter} + capped(entries.count(i)));
      highest = std::max(highest, counter);
    }
    highest_ = highest;
  }

  bool any_may_reach(uint64_t count) const { return highest_ >= capped(count); }
  bool may_reach(uint64_t hash, uint64_t count) const { return counter_of(hash) >= capped(count); }

 private:
  static uint16_t capped(uint64_t count) { return static_cast<uint16_t>(std::min<uint64_t>(count, UINT16_MAX)); }
  uint16_t& counter_of(uint64_t hash) const { return counters_[hash >> 32 & (counters_.size() - 1)]; }

  std::span<uint16_t> counters_;
  uint16_t highest_ = 0;
};

}  // namespace hashcut
