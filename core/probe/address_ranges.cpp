#include "core/probe/address_ranges.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/sort/vector_sort.h"

namespace hashcut {
namespace {

// An IPv4 range is one word, which sorts as it should once its halves have changed places.
void sort_by_first(std::span<AddressRanges<uint32_t>::Range> ranges) {
  const auto swap_halves = [&] {
    for (auto& range : ranges) std::swap(range.first, range.last);
  };
  swap_halves();
  vector_sort({reinterpret_cast<uint64_t*>(ranges.data()), ranges.size()});
  swap_halves();
}

void sort_by_first(std::span<AddressRanges<Uint128>::Range> ranges) {
  std::ranges::sort(ranges, {}, &AddressRanges<Uint128>::Range::first);
}

}  // namespace

template <typename Value>
void AddressRanges<Value>::add(Range range, uint64_t id) {
  if (added_ == 0) ranges_ = Buffer(memory_ + sizeof(Entry));
  if (keeps_ids_) {
    ranges_.as<Entry>()[added_++] = {range, id};
  } else {
    ranges_.as<Range>()[added_++] = range;
  }
}

template <typename Value>
void AddressRanges<Value>::seal() {
  if (added_ == 0) return;
  keeps_ids_ ? keep_narrowest() : join_overlaps();
  make_cells();
}

template <typename Value>
void AddressRanges<Value>::join_overlaps() {
  const std::span ranges(ranges_.as<Range>(), added_);
  sort_by_first(ranges);
  for (const Range range : ranges) {
    if (size_ > 0 && range.first <= ranges[size_ - 1].last) {
      ranges[size_ - 1].last = std::max(ranges[size_ - 1].last, range.last);
    } else {
      ranges[size_++] = range;
    }
  }
}

// Sweeps upwards. The entries that have begun form a heap, in the place of those that have been passed.
template <typename Value>
void AddressRanges<Value>::keep_narrowest() {
  const Buffer added = std::exchange(ranges_, Buffer(2 * added_ * sizeof(Range)));
  ids_ = Buffer(2 * added_ * sizeof(uint64_t));
  auto* const heap = added.as<Entry>();
  Entry *heap_end = heap, *next = heap, *const end = heap + added_;
  std::ranges::sort(heap, end, {}, &Entry::first);
  const auto is_worse = [](const Entry& a, const Entry& b) {
    return std::tuple(a.last - a.first, a.id) > std::tuple(b.last - b.first, b.id);
  };
  for (Value at = 0; heap_end != heap || next != end;) {
    if (heap_end == heap) at = next->first;
    for (; next != end && next->first == at; std::push_heap(heap, heap_end, is_worse)) *heap_end++ = *next++;
    const Value last = next == end ? heap->last : std::min<Value>(heap->last, next->first - 1);
    ranges_.as<Range>()[size_] = {at, last};
    ids_.as<uint64_t>()[size_++] = heap->id;
    while (heap_end != heap && heap->last <= last) std::pop_heap(heap, heap_end--, is_worse);
    at = last + 1;
  }
}

template <typename Value>
void AddressRanges<Value>::make_cells() {
  const std::span ranges(ranges_.as<Range>(), size_);
  const Value least = ranges.front().first, stretch = ranges.back().first - least;
  while (stretch >> cell_shift_ > std::max<size_t>(1, size_ / 4)) ++cell_shift_;
  cells_.resize(static_cast<size_t>(stretch >> cell_shift_) + 2);
  for (size_t i = 0; i < size_; ++i) {
    cells_[static_cast<size_t>((ranges[i].first - least) >> cell_shift_) + 1] = static_cast<uint32_t>(i);
  }
  for (size_t cell = 1; cell < cells_.size(); ++cell) cells_[cell] = std::max(cells_[cell], cells_[cell - 1]);
}

// Addresses come in no order, so the binary searches do not branch. All take each step together, so none waits for its
// own last load.
template <typename Value>
void AddressRanges<Value>::find(std::span<const Value> values, uint64_t* ids) const {
  if (size_ == 0) return static_cast<void>(std::fill_n(ids, values.size(), unlisted));
  const Range* const ranges = ranges_.as<Range>();
  const Value least = ranges[0].first, greatest = ranges[size_ - 1].first;
  uint32_t found[batch_capacity], sizes[batch_capacity], most = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    found[i] = static_cast<uint32_t>((std::clamp(values[i], least, greatest) - least) >> cell_shift_);
    __builtin_prefetch(&cells_[found[i]]);
  }
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t cell = std::exchange(found[i], cells_[found[i]]);
    sizes[i] = cells_[cell + 1] - cells_[cell] + 1;
    most = std::max(most, sizes[i]);
    __builtin_prefetch(ranges + found[i]);
    __builtin_prefetch(ranges + found[i] + sizes[i] - 1);
  }
  for (; most > 1; most -= most / 2) {
    for (size_t i = 0; i < values.size(); ++i) {
      const uint32_t half = sizes[i] / 2;
      found[i] += half & -uint32_t{ranges[found[i] + half].first <= values[i]};
      sizes[i] -= half;
    }
  }
  for (size_t i = 0; i < values.size(); ++i) {
    const bool holds = (ranges[found[i]].first <= values[i]) & (values[i] <= ranges[found[i]].last);
    ids[i] = (keeps_ids_ ? ids_.as<uint64_t>()[found[i]] : 0) | -uint64_t{!holds};
  }
}

template class AddressRanges<uint32_t>;
template class AddressRanges<Uint128>;

}  // namespace hashcut
