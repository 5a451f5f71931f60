// A binary fuse filter (Graf and Lemire, 2022), in its four-wise form. A key has a fingerprint, and a cell in each of
// four neighbouring segments of an array. The cells are filled so that each key's four XOR to its fingerprint, which a
// stranger's do only by chance. All keys must be known first, and none can be added.
#pragma once

#include <hashcut/memory/buffer.h>

#include <array>
#include <cstdint>
#include <span>

namespace hashcut {

// The filters that a set is divided among, by the top bits of its hashes; see FilterShards.
struct FuseShape {
  // The rate is the first power of two that is within `fpr`. One that no filter has is a usage error.
  static FuseShape for_rate(unsigned shard_bits, double fpr);
  // The longest fingerprint that this size allows, and at least one bit.
  static FuseShape for_bits_per_key(unsigned shard_bits, uint64_t keys, double bits_per_key);

  double fpr() const;
  // If the keys fall evenly.
  uint64_t bytes(uint64_t keys) const;

  unsigned shard_bits = 0;
  unsigned fingerprint_bits = 1;
};

class FuseFilter {
 public:
  static constexpr unsigned cells_of_key = 4;
  static constexpr unsigned most_fingerprint_bits = 32;

  // The array that the paper gives for this many keys.
  static uint64_t cells_for(uint64_t keys);

  // Holds nothing.
  FuseFilter() = default;
  // Passes one stranger in 2^fingerprint_bits. `hashes` may have repeats, and is spoilt. There are fewer than 2^31.
  // While it is built, it takes 12 more bytes for each cell.
  FuseFilter(std::span<uint64_t> hashes, unsigned fingerprint_bits);

  uint64_t keys() const { return keys_; }
  uint64_t bytes() const { return array_.size(); }

  // Asks each hash of a batch of the shard that its top bits name. The number of shards is a power of two.
  static void contains(std::span<const FuseFilter> shards, std::span<const uint64_t> hashes, uint8_t* answers);

 private:
  struct Probe {
    std::array<uint32_t, cells_of_key> cells;
    uint32_t fingerprint;
  };
  struct Cell;

  uint32_t cell_count() const { return (starts_ + 3) * segment_; }
  Probe probe_of(uint64_t mixed) const;
  uint32_t mismatch(const Probe& probe) const;
  bool try_to_build(std::span<const uint64_t> mixed);
  size_t peel(std::span<const uint64_t> mixed, Cell* cells, uint32_t* order) const;

  Buffer array_;
  uint64_t keys_ = 0;
  uint64_t seed_ = 0;
  uint32_t segment_ = 1;  // cells; a power of two
  uint32_t starts_ = 1;   // the segments that may be a key's first
  unsigned bits_ = 1;     // in a cell
};

}  // namespace hashcut
