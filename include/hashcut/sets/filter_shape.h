// The size and the error rate of a Bloom filter, apart from its bits.
#pragma once

#include <hashcut/sets/filter_layout.h>

#include <cstdint>

namespace hashcut {

// How full a filter is. The fills of its windows add up exactly to the fill of the whole.
struct FilterFill {
  uint64_t used_cells = 0;
  __uint128_t block_products = 0;  // blocked only: over the blocks, the product of the eight words' set bits

  FilterFill& operator+=(const FilterFill& other) {
    used_cells += other.used_cells;
    block_products += other.block_products;
    return *this;
  }
  bool operator==(const FilterFill&) const = default;
};

struct FilterShape {
  // A filter of any layout is a whole number of blocks.
  static constexpr uint64_t block_bytes = 32;
  static constexpr unsigned block_hashes = 8;
  static constexpr unsigned most_hashes = 64;

  // The smallest filter that holds `capacity` keys at a rate of `fpr`. A very small one gets more room, lest chance
  // take it past twice that rate. A rate outside (0, 1), or one that no filter reaches, is a usage error.
  static FilterShape for_rate(FilterLayout layout, uint64_t capacity, double fpr);
  // A filter of that size, with the best number of hashes. A counter takes four of the bits.
  static FilterShape for_bits_per_key(FilterLayout layout, uint64_t capacity, double bits_per_key);
  static FilterShape blocked(uint64_t blocks) {
    return {FilterLayout::blocked, blocks * block_bytes * 8, block_hashes};
  }

  // At least one block, and at most 128 GiB if blocked, else 128 TiB.
  bool is_valid() const;
  uint64_t bytes() const { return cells / (layout == FilterLayout::counting ? 2 : 8); }
  uint64_t blocks() const { return bytes() / block_bytes; }
  // In a blocked filter, the one block that `hash` touches. It rises with the hash's top 32 bits.
  uint64_t block_of(uint64_t hash) const { return (hash >> 32) * blocks() >> 32; }

  // The expected share of false positives once it holds that many distinct keys.
  double predicted_fpr(uint64_t keys) const;
  // These take the fill of the whole filter. With every cell in use, the estimate is only a lower bound.
  double current_fpr(const FilterFill& fill) const;
  uint64_t estimated_keys(const FilterFill& fill) const;

  bool operator==(const FilterShape&) const = default;

  FilterLayout layout = FilterLayout::blocked;
  uint64_t cells = block_bytes * 8;  // bits, or counters
  unsigned hashes = block_hashes;    // cells a key
};

}  // namespace hashcut
