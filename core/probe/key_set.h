// The keys of a Grouping's first operand, in tables that all workers can ask.
#pragma once

#include "core/group/grouping.h"

namespace hashcut {

class KeySet {
 public:
  static uint64_t memory_for(Grouping& keys);

  // Empties the operand.
  KeySet(const Runtime& runtime, Grouping& keys);

  template <typename Key>
  void contains(const Rows<Key>& rows, uint8_t* answers);

 private:
  template <typename Key>
  struct Table {
    Buffer memory;
    KeyTable<Key> keys;
  };

  template <typename Key>
  void fill(const Runtime& runtime, HashCutter<Key>& lane);

  const uint64_t seed_;
  PerLane<Table> tables_;
};

}  // namespace hashcut
