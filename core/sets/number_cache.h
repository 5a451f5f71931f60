// Counts repeats of some Numbers at a fraction of the cost of a KeyTable. It is direct-mapped: a Number's top bits name
// a slot, and the first to come there keeps it. Frequent ones come early.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/base/entries.h"

namespace hashcut {

class NumberCache {
 public:
  // Empties the cache. The Numbers have `number_bits` bits, of which the top ones are a hash.
  void reset(std::span<char> memory, unsigned number_bits, bool positions);

  // Adds each entry's count and keeps the least position. Returns the entries that it has not taken, which lie in
  // `room`.
  Entries<Number> merge(const Entries<Number>& entries, EntryBuffer<Number>& room);

  void for_each(const std::function<void(const Entries<Number>&)>& visit) const;

  size_t size() const { return size_; }
  // From here on, most new Numbers find their slot taken.
  bool is_full() const { return 2 * size_ >= slots_.size(); }

 private:
  struct Slot {
    Number key;
    uint64_t count_and_one;  // 0: empty
  };

  template <bool counted, bool placed>
  Entries<Number> merge_each(Entries<Number> entries, EntryBuffer<Number>& room);

  std::span<Slot> slots_;
  uint64_t* positions_ = nullptr;
  unsigned shift_ = 0;
  size_t size_ = 0;
};

}  // namespace hashcut
