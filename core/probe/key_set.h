// The keys of a Grouping's first operand, in tables that all workers can ask.
#pragma once

#include "core/group/grouping.h"
#include "core/probe/address_ranges.h"

namespace hashcut {

class KeySet {
 public:
  static uint64_t memory_for(Grouping& keys);

  // Empties the operand.
  KeySet(const Runtime& runtime, Grouping& keys);

  // The id of a key is its position if the Grouping has kept that, and else 0; or it is `unlisted`.
  template <typename Key>
  void find(const Rows<Key>& rows, uint64_t* ids);
  size_t shortest_text() const { return shortest_text_; }

 private:
  template <typename Key>
  struct Table {
    Buffer memory;
    KeyTable<Key> keys;
    // A Bloom filter of a byte a key, in front of a table that outgrows the CPU's cache; else empty.
    std::span<uint64_t> screen;
  };

  template <typename Key>
  void fill(const Runtime& runtime, HashCutter<Key>& lane);

  template <typename Key>
  void find_in_table(const Rows<Key>& rows, const uint64_t* hashes, uint64_t* ids);

  const uint64_t seed_;
  const State state_;
  PerLane<Table> tables_;
  size_t shortest_text_ = SIZE_MAX;
};

}  // namespace hashcut
