// A one-to-one hash of fixed-width keys. Its top bits can choose a bucket, which then need not store them.
#pragma once

#include <cstdint>

#include "core/base/rows.h"

namespace hashcut {

template <typename Key>
class Scramble {
 public:
  // A key has that many bits, scrambled or not. With filter_seed, keys stay as they are.
  Scramble(uint64_t seed, unsigned bits);

  unsigned bits() const { return bits_; }

  // These give the rows with other keys, which may lie in `room`.
  Rows<Key> apply(const Rows<Key>& rows, Key* room) const { return times(factor_, rows, room); }
  Rows<Key> undo(const Rows<Key>& rows, Key* room) const { return times(inverse_, rows, room); }

 private:
  Rows<Key> times(Key factor, const Rows<Key>& rows, Key* room) const;

  unsigned bits_;
  Key factor_, inverse_;
};

}  // namespace hashcut
