// Tells how many distinct hashes there are from the smallest few thousand. The answer depends on the set alone, not on
// order or threads, so a filter has the same size on every run.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hashcut {

class DistinctSketch {
 public:
  void add(std::span<const uint64_t> hashes);
  void add(const DistinctSketch& other) { add(other.smallest_); }

  // Exact for a small set, and otherwise with a standard error of 1.1%.
  uint64_t count();
  // That count, plus twice its error.
  static uint64_t upper_bound(uint64_t count);

 private:
  void trim();

  std::vector<uint64_t> smallest_;
  uint64_t bound_ = UINT64_MAX;
};

}  // namespace hashcut
