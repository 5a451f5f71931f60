// Merges repeats of some fixed-width keys at a fraction of the cost of a KeyTable. It is direct-mapped: a key's top
// bits name a slot, and the first to come there keeps it. Frequent ones come early.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/base/state.h"

namespace hashcut {

template <typename Key>
class NumberCache {
 public:
  // Empties the cache. The keys have `key_bits` bits, of which the top ones are a hash.
  void reset(std::span<char> memory, unsigned key_bits, const State& state);

  // Returns the rows that it has not taken, which lie in `room`.
  Rows<Key> merge(const Rows<Key>& rows, RowBuffer<Key>& room);

  void for_each(const std::function<void(const Rows<Key>&)>& visit) const;

  size_t size() const { return size_; }
  // From here on, most new keys find their slot taken.
  bool is_full() const { return 2 * size_ >= slots_.size(); }

 private:
  // Most jobs only count rows, so a slot does that itself, and the state beside it is touched only if rows bring more.
  struct [[gnu::packed]] Slot {
    Key key;
    uint64_t count_and_one;  // 0: empty
  };

  template <typename Visit>
  void place(const Rows<Key>& rows, Visit visit);
  uint64_t* state_of(size_t slot) const { return states_ + slot * rest_.words(); }

  std::span<Slot> slots_;
  State rest_;  // of the state, without the count
  uint64_t* states_ = nullptr;
  unsigned shift_ = 0;
  size_t size_ = 0;
};

}  // namespace hashcut
