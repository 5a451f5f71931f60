#pragma once

#include <algorithm>
#include <cstdint>

namespace hashcut {

// When the small table in front of the buckets is worth its time. The table fills once, with the first keys that
// come, among which the frequent ones will be. It is kept while those go on coming, emptied when the input has moved
// on to others, and passed by for ever longer while few keys repeat.
class FrontPolicy {
 public:
  explicit FrontPolicy(double least_useful_hit_rate) : least_hit_rate_(least_useful_hit_rate) {}

  bool passes_by(uint64_t keys) {
    if (to_pass_ == 0) return false;
    to_pass_ -= std::min(keys, to_pass_);
    return true;
  }

  // After each batch. True if the table is to be emptied now.
  bool should_empty(uint64_t keys, uint64_t left_out, uint64_t table_size) {
    (misses_ + left_out == 0 ? filling_ : after_) += keys;
    misses_ += left_out;
    if (misses_ <= table_size / 4) return false;
    const double filling_rate = 1 - ratio(table_size, filling_), later_rate = 1 - ratio(misses_, after_);
    if (later_rate >= std::max(least_hit_rate_, filling_rate - 0.1) && misses_ < 32 * table_size) return false;
    const bool paid = std::max(filling_rate, later_rate) >= least_hit_rate_;
    tables_to_pass_ = paid ? 0 : std::clamp<uint64_t>(4 * tables_to_pass_, 16, 256);
    to_pass_ = tables_to_pass_ * table_size;
    filling_ = after_ = misses_ = 0;
    return true;
  }

 private:
  static double ratio(uint64_t part, uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<uint64_t>({part, whole, 1}));
  }

  double least_hit_rate_;
  uint64_t filling_ = 0, after_ = 0,
           misses_ = 0;  // keys seen while it filled, keys seen since, and the misses of those
  uint64_t to_pass_ = 0, tables_to_pass_ = 0;
};

}  // namespace hashcut
