#include "core/sort/bounds.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

namespace hashcut {

Bounds::Bounds(std::vector<Uint128> bounds) : size_(bounds.size()), bounds_(std::move(bounds)) {
  if (size_ > 0) std::tie(first_, last_) = std::pair(bounds_.front(), bounds_.back());
  while ((last_ - first_) >> cell_shift_ >> cell_bits != 0) ++cell_shift_;
  bounds_before_cell_.resize(static_cast<size_t>((last_ - first_) >> cell_shift_) + 1);
  for (const Uint128 bound : bounds_) ++bounds_before_cell_[static_cast<size_t>((bound - first_) >> cell_shift_)];
  first_step_ = std::bit_floor(std::ranges::max(bounds_before_cell_));
  std::exclusive_scan(bounds_before_cell_.begin(), bounds_before_cell_.end(), bounds_before_cell_.begin(), 0U);
  bounds_.resize(size_ + first_step_ + 1, ~Uint128{0});
}

void Bounds::count_below(std::span<const Uint128> values, uint32_t* counts) const {
  // Copies, which the compiler need not read again after each store.
  const auto [first, last, shift] = std::tuple(first_, last_, cell_shift_);
  const Uint128* const bounds = bounds_.data();
  const uint32_t* const cells = bounds_before_cell_.data();
  for (size_t i = 0; i < values.size(); ++i)
    counts[i] = cells[static_cast<size_t>((std::clamp(values[i], first, last) - first) >> shift)];
  // All searches take each step together, so none waits for its own last load.
  for (uint32_t step = first_step_; step > 0; step /= 2) {
    for (size_t i = 0; i < values.size(); ++i) counts[i] += step & -uint32_t{bounds[counts[i] + step - 1] < values[i]};
  }
}

}  // namespace hashcut
