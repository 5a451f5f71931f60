#include "core/probe/network_list.h"

namespace hashcut {

bool NetworkList::add(const ListEntry& entry) {
  using Kind = ListEntry::Kind;
  if (bytes_ > memory_) return false;
  if (entry.kind == Kind::maybe_mask) {
    maybe_masks_.push_back({static_cast<uint32_t>(entry.first.bits), static_cast<uint32_t>(entry.last.bits)});
  } else {
    (entry.kind == Kind::columns ? has_columns_ : has_others_) = true;
    if (entry.kind != Kind::several) add_range(entry.first, entry.last);
  }
  bytes_ = v4_.bytes() + v6_.bytes() + 2 * sizeof(maybe_masks_[0]) * maybe_masks_.size();
  return bytes_ <= memory_;
}

void NetworkList::add_range(Address first, Address last) {
  if (first.is_v4()) {
    v4_.add({static_cast<uint32_t>(first.bits), static_cast<uint32_t>(last.bits)});
  } else {
    v6_.add({first.bits, last.bits});
  }
}

bool NetworkList::seal(uint64_t singles) {
  for (const auto& pair : maybe_masks_) {
    ListEntry range{{}, Address::from_v4(pair.first), Address::from_v4(pair.last)};
    if (!has_columns_) range = masked_range(range.first, range.last);
    add_range(range.first, range.last);
  }
  maybe_masks_.clear();
  v4_.seal();
  v6_.seal();
  return !has_columns_ || (!has_others_ && singles == 0);
}

}  // namespace hashcut
