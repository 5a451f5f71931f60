#pragma once

#include "core/keys/key_bytes.h"
#include "core/sets/address_ranges.h"

namespace hashcut {

// The CIDR ranges of a list. Add them from one thread at a time, seal it, then ask from any.
class NetworkList {
 public:
  explicit NetworkList(size_t memory) : memory_(memory), v4_(memory), v6_(memory) {}

  // False once they take more than the memory.
  [[nodiscard]] bool add(Network network) {
    const Uint128 last = network.first.bits | network.first.host_bits(network.prefix);
    if (network.first.is_v4()) {
      v4_.add({static_cast<uint32_t>(network.first.bits), static_cast<uint32_t>(last)});
    } else {
      v6_.add({network.first.bits, last});
    }
    bytes_ = v4_.bytes() + v6_.bytes();
    return bytes_ <= memory_;
  }

  void seal() {
    v4_.seal();
    v6_.seal();
  }

  size_t bytes() const { return bytes_; }
  template <typename Key>
  bool contains(Key key) const {
    const Address address = address_of(key);
    return address.is_v4() ? v4_.contains(static_cast<uint32_t>(address.bits)) : v6_.contains(address.bits);
  }

 private:
  size_t memory_;
  size_t bytes_ = 0;
  AddressRanges<uint32_t> v4_;
  AddressRanges<Uint128> v6_;
};

}  // namespace hashcut
