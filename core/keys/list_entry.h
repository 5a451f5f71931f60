// The lines of a list of addresses, in the forms in which such lists are published.
#pragma once

#include <string_view>

#include "core/keys/address.h"

namespace hashcut {

struct ListEntry {
  enum class Kind {
    range,       // an address, a CIDR range, `A-B`, or an address and a netmask that could be nothing else
    columns,     // two addresses in ascending order, which are a range if every entry is so
    maybe_mask,  // the same, but the second could be a netmask
    comment,
    several,  // addresses that make no range
    invalid,
  };

  Kind kind = Kind::invalid;
  Address first, last;
  size_t record = 0;  // in its batch
};

ListEntry parse_list_entry(std::string_view line);

bool is_list_comment(std::string_view line);
// Whether it was perhaps meant to hold an address, as no title or header does.
bool resembles_address(std::string_view line);

// The range that an address and a netmask stand for.
inline ListEntry masked_range(Address address, Address mask) {
  const Uint128 hosts = ~static_cast<uint32_t>(mask.bits);
  return {ListEntry::Kind::range, {address.bits & ~hosts}, {address.bits | hosts}};
}

}  // namespace hashcut
