#include "core/probe/distinct_sketch.h"

#include <algorithm>

#include "core/sort/vector_sort.h"

namespace hashcut {
namespace {

constexpr size_t kept = 8192;

}  // namespace

void DistinctSketch::add(std::span<const uint64_t> hashes) {
  smallest_.reserve(2 * kept);
  for (const uint64_t hash : hashes) {
    if (hash > bound_) continue;
    smallest_.push_back(hash);
    if (smallest_.size() == 2 * kept) trim();
  }
}

void DistinctSketch::trim() {
  vector_sort(smallest_);
  smallest_.erase(std::unique(smallest_.begin(), smallest_.end()), smallest_.end());
  if (smallest_.size() < kept) return;
  smallest_.resize(kept);
  bound_ = smallest_.back();
}

uint64_t DistinctSketch::count() {
  trim();
  if (smallest_.size() < kept) return smallest_.size();
  return std::max<uint64_t>(kept, static_cast<uint64_t>(kept * 0x1p64 / static_cast<double>(bound_)));
}

uint64_t DistinctSketch::upper_bound(uint64_t count) { return count < kept ? count : count + count / 45; }

}  // namespace hashcut
