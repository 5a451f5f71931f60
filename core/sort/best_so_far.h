// One worker's view of the best `limit` results so far, by count and the start of the key. It keeps most keys away
// from the sorter, and never one that could be among the best.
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

  uint64_t least_count() const { return is_full() ? ~heap_[0][0] : 0; }

  bool admits(uint64_t count, Bytes key) {
    if (limit_ == 0) return true;
    Mark mark{~count, word_at(key, 0)};
    if (is_full() && std::tie(heap_[0][0], heap_[0][1]) < std::tie(mark[0], mark[1])) return false;
    for (size_t word = 2; word < mark.size(); ++word) mark[word] = word_at(key, 8 * (word - 1));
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
  using Mark = std::array<uint64_t, 6>;  // the better, the less

  bool is_full() const { return limit_ != 0 && heap_.size() == limit_; }

  uint64_t limit_;
  std::vector<Mark> heap_;  // the worst on top
};

}  // namespace hashcut
