#pragma once

#include "core/group/hash_cutter.h"

namespace hashcut {

// The keys of one lane in a table that all workers can ask.
template <typename Key>
class KeySet {
 public:
  static uint64_t memory_for(HashCutter<Key>& lane);

  KeySet(const Runtime& runtime, HashCutter<Key>& lane);

  void contains(const Entries<Key>& entries, uint8_t* answers) const;

 private:
  const uint64_t seed_;
  Buffer memory_;
  KeyTable<Key> table_;
};

}  // namespace hashcut
