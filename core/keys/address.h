// IP addresses in text.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/base/rows.h"

namespace hashcut {

// IPv4 is held in its IPv4-mapped form, so the two spellings are one address.
struct Address {
  Uint128 bits = 0;

  static constexpr Address from_v4(uint32_t v4) { return {Uint128{0xffff} << 32 | v4}; }
  bool is_v4() const { return bits >> 32 == 0xffff; }
  unsigned width() const { return is_v4() ? 32 : 128; }
  // The bits that vary within a network of this family whose prefix is that long.
  Uint128 host_bits(unsigned prefix) const { return prefix >= width() ? 0 : ~Uint128{0} >> (128 - width() + prefix); }
  bool operator==(const Address&) const = default;
};

struct FoundAddress {
  Address address;
  size_t begin = 0;
  size_t end = 0;
};

// The first address from `from` on that is not part of a longer name or number.
std::optional<FoundAddress> find_address(std::string_view text, size_t from = 0);

struct Network {
  Address first;
  unsigned prefix = 0;  // within the family; a single address has its width
};

// `text` must be just an address, with or without `/PREFIX`.
std::optional<Network> parse_network(std::string_view text);

// The fast way for a batch (see rows.h) of padded texts that start with a dotted quad. A length is where the run of
// digits and dots ends, or 0, which leaves the text to find_address. Returns whether each text is a quad and no more.
bool parse_leading_quads(std::span<const std::string_view> texts, uint32_t* addresses, uint32_t* lengths);
// The same for one padded text that starts with IPv6 in hexadecimal groups. Returns where the run of those digits and
// colons ends, or 0.
size_t parse_leading_groups(std::string_view text, Address& address);

}  // namespace hashcut
