#include "core/sets/address_ranges.h"

#include <algorithm>
#include <span>

namespace hashcut {

template <typename Value>
void AddressRanges<Value>::seal() {
  const std::span ranges(memory_.as<Range>(), size_);
  std::sort(ranges.begin(), ranges.end(), [](const Range& a, const Range& b) { return a.first < b.first; });
  size_ = 0;
  for (const Range range : ranges) {
    if (size_ > 0 && range.first <= ranges[size_ - 1].last) {
      ranges[size_ - 1].last = std::max(ranges[size_ - 1].last, range.last);
    } else {
      ranges[size_++] = range;
    }
  }
}

template <typename Value>
bool AddressRanges<Value>::contains(Value value) const {
  if (size_ == 0) return false;
  // A binary search without branches, since addresses come in no order.
  const Range* range = memory_.as<Range>();
  for (size_t size = size_; size > 1; size -= size / 2) range += size / 2 * (range[size / 2].first <= value);
  return (range->first <= value) & (value <= range->last);
}

template class AddressRanges<uint32_t>;
template class AddressRanges<__uint128_t>;

}  // namespace hashcut
