// One worker's view of the best `limit` results so far, by count or amount and the start of the key. It keeps most keys
// away from the sorter, and never one that could be among the best.
#pragma once

#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

#include "core/sort/sort_item.h"

namespace hashcut {

class BestSoFar {
 public:
  // With a limit that `memory` does not hold, it admits everything.
  BestSoFar(uint64_t limit, size_t memory) : limit_(limit <= memory / sizeof(Mark) ? limit : 0) {
    heap_.reserve(limit_);
  }

  uint64_t least_count() const { return is_full() ? ~heap_[0][1] : 0; }
  static uint64_t memory_for(uint64_t limit) { return std::min<uint64_t>(limit, UINT32_MAX) * sizeof(Mark); }

  bool admits(Int128 measure, Bytes key) {
    if (limit_ == 0) return true;
    Mark mark{static_cast<uint64_t>(measure >> 64) ^ INT64_MAX, ~static_cast<uint64_t>(measure), word_at(key, 0)};
    if (is_full() && std::tie(heap_[0][0], heap_[0][1], heap_[0][2]) < std::tie(mark[0], mark[1], mark[2]))
      return false;
    for (size_t word = 3; word < mark.size(); ++word) mark[word] = word_at(key, 8 * (word - 2));
    if (is_full()) {
      if (mark >= heap_[0]) return mark == heap_[0];
      std::ranges::pop_heap(heap_);
      heap_.pop_back();
    }
    heap_.push_back(mark);
    std::ranges::push_heap(heap_);
    return true;
  }

 private:
  using Mark = std::array<uint64_t, 7>;  // the better, the less

  bool is_full() const { return limit_ != 0 && heap_.size() == limit_; }

  uint64_t limit_;
  std::vector<Mark> heap_;  // the worst on top
};

}  // namespace hashcut
