// The hashes that come again and again while a filter is not in memory. Each is asked once, in place of waiting on disk
// once for each of its records. A hash gets in when it is seen again close by, and stays.
#pragma once

#include <hashcut/memory/buffer.h>
#include <hashcut/sets/filter_window.h>

#include <array>
#include <atomic>
#include <span>

namespace hashcut {

class RepeatedHashes {
 public:
  explicit RepeatedHashes(size_t memory);

  // Whether it holds the hash from now on. Thread-safe.
  bool admits(uint64_t hash);
  // For each window of the filter in turn, while nothing is admitted.
  void ask(const FilterWindow& window);
  // After that. False for a hash that it does not hold.
  bool is_present(uint64_t hash) const;

 private:
  // The last ways of a set are kept for the most frequent hashes, however late those come.
  static constexpr std::array<uint32_t, 4> least_repeats = {1, 2, 8, 64};
  static constexpr size_t ways = least_repeats.size();

  size_t first_slot(uint64_t hash) const { return hash & (slots_ - 1) & ~(ways - 1); }

  const size_t slots_;
  Buffer held_, seen_, answers_;
};

}  // namespace hashcut
