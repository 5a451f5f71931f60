// The ranges of a list of addresses. Add them from one thread at a time, seal it, then ask from any.
#pragma once

#include <deque>

#include "core/keys/key_bytes.h"
#include "core/keys/list_entry.h"
#include "core/sets/address_ranges.h"

namespace hashcut {

class NetworkList {
 public:
  explicit NetworkList(size_t memory) : memory_(memory), v4_(memory), v6_(memory) {}

  // False once they take more than the memory.
  [[nodiscard]] bool add(const ListEntry& entry);
  // False if some entries are two columns and others are not, as with the `singles` that were not added here.
  [[nodiscard]] bool seal(uint64_t singles);

  size_t bytes() const { return bytes_; }

  template <typename Key>
  bool contains(Key key) const {
    const Address address = address_of(key);
    return address.is_v4() ? v4_.contains(static_cast<uint32_t>(address.bits)) : v6_.contains(address.bits);
  }

 private:
  void add_range(Address first, Address last);

  size_t memory_;
  size_t bytes_ = 0;
  AddressRanges<uint32_t> v4_;
  AddressRanges<Uint128> v6_;
  std::deque<AddressRanges<uint32_t>::Range> maybe_masks_;  // the other entries tell what they are
  bool has_columns_ = false, has_others_ = false;
};

}  // namespace hashcut
