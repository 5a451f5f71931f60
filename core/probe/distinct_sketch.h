// Tells how many distinct hashes there are from the smallest few thousand. The answer depends on the set alone, not on
// order or threads, so a filter has the same size on every run.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hashcut {

class DistinctSketch {
 public:
  static constexpr size_t usual_size = 8192;

  // It takes 16 bytes for each hash that it keeps.
  explicit DistinctSketch(size_t kept = usual_size) : kept_(kept) {}

  void add(std::span<const uint64_t> hashes);
  void add(const DistinctSketch& other) { add(other.smallest_); }

  // All the hashes up to some bound, ascending, and the share of all possible ones that lie there.
  struct Sample {
    std::span<const uint64_t> hashes;
    double share;
  };
  Sample sample();

  // Exact for a small set. Otherwise the usual size has a standard error of 1.1%.
  uint64_t count();
  // That count, plus twice its error.
  static uint64_t upper_bound(uint64_t count);

 private:
  void trim();

  size_t kept_;
  std::vector<uint64_t> smallest_;
  uint64_t bound_ = UINT64_MAX;
};

}  // namespace hashcut
