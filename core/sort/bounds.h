// Finds the buckets of a batch of 128-bit values, by binary search among the bounds between those buckets.
#pragma once

#include <span>
#include <vector>

#include "core/base/rows.h"

namespace hashcut {

class Bounds {
 public:
  // They ascend, and may repeat.
  explicit Bounds(std::vector<Uint128> bounds = {});

  size_t size() const { return size_; }
  // At size(), the greatest value.
  Uint128 operator[](size_t index) const { return bounds_[index]; }

  // For each value, how many bounds are less.
  void count_below(std::span<const Uint128> values, uint32_t* counts) const;

 private:
  static constexpr unsigned cell_bits = 12;

  size_t size_;
  std::vector<Uint128> bounds_;
  // The stretch from the first bound to the last is cut into equal cells. A search starts at its value's cell, which
  // leaves a step or two if the values are spread evenly.
  Uint128 first_ = 0, last_ = 0;
  unsigned cell_shift_ = 0;
  std::vector<uint32_t> bounds_before_cell_;
  uint32_t first_step_ = 0;
};

}  // namespace hashcut
