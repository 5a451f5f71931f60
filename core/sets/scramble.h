#pragma once

#include <cstdint>

#include "core/base/entries.h"

namespace hashcut {

// A one-to-one hash of Numbers. Its top bits can choose a bucket, which then need not store them.
class Scramble {
 public:
  // With filter_seed, Numbers have 64 bits and stay as they are.
  explicit Scramble(uint64_t seed);

  // How many bits a Number has, scrambled or not.
  unsigned bits() const { return bits_; }

  // These give the entries with other keys, which may lie in `room`.
  Entries<Number> apply(const Entries<Number>& entries, Number* room) const { return times(factor_, entries, room); }
  Entries<Number> undo(const Entries<Number>& entries, Number* room) const { return times(inverse_, entries, room); }

 private:
  Entries<Number> times(uint64_t factor, Entries<Number> entries, Number* room) const;

  unsigned bits_;
  uint64_t factor_, inverse_;
};

}  // namespace hashcut
