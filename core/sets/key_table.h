// A hash table that lives in memory given to it and never grows. Slots are four bytes, so they stay in the CPU's
// cache: some bits of the hash, and where the key's row is. Rows lie in the order of arrival.
//
//     | slots ... | state | number, or size and bytes | state | ...
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/base/state.h"

namespace hashcut {

// Full keys are compared. `find` is thread-safe, the rest is not.
template <typename Key>
class KeyTable {
 public:
  static constexpr uint64_t most_memory = uint64_t{1} << 33;

  // The memory that surely holds `keys` keys of `key_bytes` bytes in all.
  static uint64_t memory_for(uint64_t keys, uint64_t key_bytes, const State& state);

  // Empties the table, and shares out `memory`, which is padded, for keys like those. It touches no more than
  // memory_for them. Any one key of up to half the memory fits.
  void reset(std::span<char> memory, uint64_t keys, uint64_t key_bytes, const State& state);

  // Merges each row into the state of its key. Once a key has not fitted, no new key is taken, so a key is either
  // wholly in the table or not at all. The rows that were left out are listed in `left_out`, in any order; returns how
  // many.
  size_t merge(const Rows<Key>& rows, const uint64_t* hashes, uint16_t* left_out);

  // The state of each key, which the caller may change, or null.
  void find(const Rows<Key>& rows, const uint64_t* hashes, uint64_t** states) const;

  void for_each(const std::function<void(const Rows<Key>&)>& visit, Keep keep = {}) const;

  size_t size() const { return size_; }

 private:
  struct Layout {
    uint32_t* slots = nullptr;
    uint64_t slot_count = 0;
    uint64_t* rows = nullptr;
    unsigned row_bits = 0;  // a slot's low bits are a word offset into `rows`; 0 is an empty slot
    size_t key_word = 0;    // within a row
  };

  template <typename Found, typename Vacant>
  void probe(const Rows<Key>& batch, const uint64_t* hashes, Found found, Vacant vacant) const;

  Layout layout_;
  State state_;
  size_t size_ = 0, most_keys_ = 0;
  size_t used_words_ = 0, most_words_ = 0;
};

}  // namespace hashcut
