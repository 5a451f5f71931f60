#include "core/probe/distinct_sketch.h"

#include <algorithm>

#include "core/sort/vector_sort.h"

namespace hashcut {

void DistinctSketch::add(std::span<const uint64_t> hashes) {
  smallest_.reserve(2 * kept_);
  for (const uint64_t hash : hashes) {
    if (hash > bound_) continue;
    smallest_.push_back(hash);
    if (smallest_.size() == 2 * kept_) trim();
  }
}

void DistinctSketch::trim() {
  vector_sort(smallest_);
  smallest_.erase(std::unique(smallest_.begin(), smallest_.end()), smallest_.end());
  if (smallest_.size() < kept_) return;
  smallest_.resize(kept_);
  bound_ = smallest_.back();
}

DistinctSketch::Sample DistinctSketch::sample() {
  trim();
  return {smallest_, static_cast<double>(bound_) / 0x1p64};
}

uint64_t DistinctSketch::count() {
  const Sample smallest = sample();
  return static_cast<uint64_t>(static_cast<double>(smallest.hashes.size()) / smallest.share);
}

uint64_t DistinctSketch::upper_bound(uint64_t count) { return count < usual_size ? count : count + count / 45; }

}  // namespace hashcut
