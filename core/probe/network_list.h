// The ranges of some lists of addresses. Add them from one thread at a time, seal it, then ask from any.
#pragma once

#include <deque>

#include "core/keys/key_bytes.h"
#include "core/keys/list_entry.h"
#include "core/probe/address_ranges.h"

namespace hashcut {

class NetworkList {
 public:
  NetworkList(size_t memory, bool keeps_ids);

  // False once they take more than the memory.
  [[nodiscard]] bool add(const ListEntry& entry, uint64_t id);
  // After each list. False if some of its entries are two columns and others are not, as with the `singles` that were
  // not added here.
  [[nodiscard]] bool end_list(uint64_t singles);
  void seal();

  size_t bytes() const { return v4_.bytes() + v6_.bytes() + 4 * sizeof(MaybeMask) * maybe_masks_.size(); }

  // As in AddressRanges.
  template <typename Key>
  void find(const Rows<Key>& addresses, uint64_t* ids) const;

 private:
  // The other entries tell whether `second` is a netmask.
  struct MaybeMask {
    uint32_t first, second;
    uint64_t id;
  };

  void add_range(Address first, Address last, uint64_t id);

  size_t memory_;
  AddressRanges<uint32_t> v4_;
  AddressRanges<Uint128> v6_;
  std::deque<MaybeMask> maybe_masks_;
  bool has_columns_ = false, has_others_ = false;
};

}  // namespace hashcut
