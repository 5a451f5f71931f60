#include "core/probe/network_list.h"

#include <hashcut/base/resources.h>

#include <utility>

namespace hashcut {

// The limit keeps the number of ranges within 32 bits.
NetworkList::NetworkList(size_t memory, bool keeps_ids)
    : memory_(std::min(memory, 32 * gibibyte)), v4_(memory_, keeps_ids), v6_(memory_, keeps_ids) {}

bool NetworkList::add(const ListEntry& entry, uint64_t id) {
  using Kind = ListEntry::Kind;
  if (bytes() > memory_) return false;
  if (entry.kind == Kind::maybe_mask) {
    maybe_masks_.push_back({static_cast<uint32_t>(entry.first.bits), static_cast<uint32_t>(entry.last.bits), id});
  } else {
    (entry.kind == Kind::columns ? has_columns_ : has_others_) = true;
    if (entry.kind != Kind::several) add_range(entry.first, entry.last, id);
  }
  return bytes() <= memory_;
}

void NetworkList::add_range(Address first, Address last, uint64_t id) {
  if (first.is_v4()) {
    v4_.add({static_cast<uint32_t>(first.bits), static_cast<uint32_t>(last.bits)}, id);
  } else {
    v6_.add({first.bits, last.bits}, id);
  }
}

bool NetworkList::end_list(uint64_t singles) {
  for (const MaybeMask& pair : std::exchange(maybe_masks_, {})) {
    ListEntry range{{}, Address::from_v4(pair.first), Address::from_v4(pair.second)};
    if (!has_columns_) range = masked_range(range.first, range.last);
    add_range(range.first, range.last, pair.id);
  }
  const bool is_mixed = has_columns_ && (has_others_ || singles > 0);
  has_columns_ = has_others_ = false;
  return !is_mixed;
}

void NetworkList::seal() {
  v4_.seal();
  v6_.seal();
}

// Numbers are IPv4 and WideNumbers IPv6. Bytes are networks from counts, which stand for their first address.
template <typename Key>
void NetworkList::find(const Rows<Key>& addresses, uint64_t* ids) const {
  if constexpr (std::is_same_v<Key, Number>) {
    uint32_t values[batch_capacity];
    for (size_t i = 0; i < addresses.size; ++i) values[i] = static_cast<uint32_t>(addresses.keys[i]);
    v4_.find({values, addresses.size}, ids);
  } else if constexpr (std::is_same_v<Key, WideNumber>) {
    Uint128 values[batch_capacity];
    for (size_t i = 0; i < addresses.size; ++i) values[i] = address_of(addresses.keys[i]).bits;
    v6_.find({values, addresses.size}, ids);
  } else {
    for (size_t i = 0; i < addresses.size; ++i) {
      const Address address = address_of(addresses.keys[i]);
      const auto v4 = static_cast<uint32_t>(address.bits);
      address.is_v4() ? v4_.find({&v4, 1}, ids + i) : v6_.find({&address.bits, 1}, ids + i);
    }
  }
}

template void NetworkList::find(const Rows<Number>&, uint64_t*) const;
template void NetworkList::find(const Rows<WideNumber>&, uint64_t*) const;
template void NetworkList::find(const Rows<Bytes>&, uint64_t*) const;

}  // namespace hashcut
