#pragma once

#include <hashcut/memory/buffer.h>

#include <cstdint>
#include <functional>
#include <span>

namespace hashcut {

// Takes ascending indexes, a few hundred at a time.
using IndexBatch = std::function<void(std::span<uint64_t> indexes)>;

// A fixed number of bits, all clear at first. Only the parts that are touched become resident. Indexes are not
// checked, and changes are not thread-safe.
class Bitset {
 public:
  explicit Bitset(uint64_t size);

  uint64_t size() const { return size_; }
  void set(uint64_t index) { words()[index / 64] |= bit(index); }
  void reset(uint64_t index) { words()[index / 64] &= ~bit(index); }
  bool test(uint64_t index) const { return (words()[index / 64] & bit(index)) != 0; }
  void clear();
  uint64_t count() const;

  // These throw an Error if the sizes differ.
  Bitset& operator&=(const Bitset& other);
  Bitset& operator|=(const Bitset& other);
  Bitset& operator-=(const Bitset& other);

  void for_each_batch(const IndexBatch& visit) const;
  // Calls `visit(index)` for each set bit, in ascending order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for_each_batch([&](std::span<uint64_t> indexes) {
      for (const uint64_t index : indexes) visit(index);
    });
  }

  // Bit i is bit i % 64 of word i / 64.
  std::span<uint64_t> words() { return {memory_.as<uint64_t>(), memory_.size() / 8}; }
  std::span<const uint64_t> words() const { return {memory_.as<uint64_t>(), memory_.size() / 8}; }

 private:
  static uint64_t bit(uint64_t index) { return uint64_t{1} << index % 64; }
  template <typename Operation>
  Bitset& combine(const Bitset& other, Operation operation);

  uint64_t size_;
  Buffer memory_;
};

}  // namespace hashcut
