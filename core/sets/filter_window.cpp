#include <hashcut/base/error.h>
#include <hashcut/sets/filter_window.h>

#include <algorithm>
#include <functional>

#include "core/sets/filter_kernels.h"

namespace hashcut {
namespace {

void require_whole(const FilterWindow& window) {
  if (window.bytes().size() != window.shape().bytes()) {
    throw usage_error("only a blocked filter takes keys a window at a time");
  }
}

void apply(FilterAction action, const FilterWindow& window, std::span<const uint64_t> hashes, uint8_t* answers) {
  if (window.shape().layout == FilterLayout::blocked) {
    apply_to_blocks(action, window, hashes, answers);
  } else {
    require_whole(window);
    apply_to_cells(action, window, hashes, answers);
  }
}

template <typename OfBits, typename OfCounters>
void combine(const FilterWindow& window, std::span<const char> other, OfBits of_bits, OfCounters of_counters) {
  const std::span<char> own = window.bytes();
  if (other.size() != own.size()) throw usage_error("only windows of one size can be combined");
  if (window.shape().layout != FilterLayout::counting) {
    std::ranges::transform(own, other, own.begin(), of_bits);
    return;
  }
  std::ranges::transform(own, other, own.begin(), [&](uint8_t left, uint8_t right) {
    return static_cast<char>(of_counters(left & 15, right & 15) | of_counters(left >> 4, right >> 4) << 4);
  });
}

}  // namespace

FilterWindow::FilterWindow(const FilterShape& shape, uint64_t first_byte, std::span<char> bytes)
    : shape_(shape), first_byte_(first_byte), bytes_(bytes) {
  const bool whole_blocks = first_byte % FilterShape::block_bytes == 0 && bytes.size() % FilterShape::block_bytes == 0;
  if (!shape.is_valid() || !whole_blocks || first_byte > shape.bytes() || bytes.size() > shape.bytes() - first_byte) {
    throw usage_error("a filter window must be a run of whole blocks in a filter of a valid shape");
  }
}

void FilterWindow::insert(std::span<const uint64_t> hashes) { apply(FilterAction::insert, *this, hashes, nullptr); }

void FilterWindow::insert_new(std::span<const uint64_t> hashes, uint8_t* was_new) {
  apply(FilterAction::insert_new, *this, hashes, was_new);
}

void FilterWindow::contains(std::span<const uint64_t> hashes, uint8_t* answers) const {
  apply(FilterAction::contains, *this, hashes, answers);
}

uint64_t FilterWindow::remove(std::span<const uint64_t> hashes) {
  if (shape_.layout != FilterLayout::counting) throw usage_error("only a counting filter can remove keys");
  require_whole(*this);
  return remove_from_counters(*this, hashes);
}

void FilterWindow::unite(std::span<const char> other) {
  combine(*this, other, std::bit_or<char>(), [](int left, int right) { return std::min(left + right, 15); });
}

void FilterWindow::intersect(std::span<const char> other) {
  combine(*this, other, std::bit_and<char>(), [](int left, int right) { return std::min(left, right); });
}

FilterFill FilterWindow::fill() const { return measure_fill(*this); }

}  // namespace hashcut
