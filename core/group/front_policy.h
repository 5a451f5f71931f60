// When the small table in front of the buckets is worth its time. The table fills once, with the first keys that
// come, among which the frequent ones will be. It is kept while those go on coming, emptied when the input has moved
// on to others, and passed by for ever longer while few keys repeat.
#pragma once

#include <algorithm>
#include <cstdint>

namespace hashcut {

class FrontPolicy {
 public:
  explicit FrontPolicy(double least_useful_hit_rate) : least_hit_rate_(least_useful_hit_rate) {}

  bool passes_by(uint64_t keys) {
    if (to_pass_ == 0) return false;
    to_pass_ -= std::min(keys, to_pass_);
    return true;
  }

  // After each batch. True if the table is to be emptied now.
  bool should_empty(uint64_t keys, uint64_t left_out, uint64_t table_size, bool is_full) {
    // A cache with room to spare may still miss a frequent key whose slot another has.
    const bool has_filled = is_full || later_.keys > 0 || filling_.misses > 32 * table_size;
    Period& period = has_filled ? later_ : filling_;
    period.keys += keys;
    period.misses += left_out;
    if (later_.misses <= table_size / 4) return false;
    const double filling_rate = 1 - ratio(table_size + filling_.misses, filling_.keys);
    const double later_rate = 1 - ratio(later_.misses, later_.keys);
    if (later_rate >= std::max(least_hit_rate_, filling_rate - 0.1) && later_.misses < 32 * table_size) return false;
    const bool paid = std::max(filling_rate, later_rate) >= least_hit_rate_;
    tables_to_pass_ = paid ? 0 : std::clamp<uint64_t>(4 * tables_to_pass_, 16, 256);
    to_pass_ = tables_to_pass_ * table_size;
    filling_ = later_ = {};
    return true;
  }

 private:
  struct Period {
    uint64_t keys = 0, misses = 0;
  };

  static double ratio(uint64_t part, uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<uint64_t>({part, whole, 1}));
  }

  double least_hit_rate_;
  Period filling_, later_;
  uint64_t to_pass_ = 0, tables_to_pass_ = 0;
};

}  // namespace hashcut
