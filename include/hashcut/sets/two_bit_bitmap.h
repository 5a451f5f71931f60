#pragma once

#include <hashcut/sets/bitset.h>

#include <cstdint>
#include <span>

namespace hashcut {

// A counter of two bits for each index: never, once, twice, or three times and more. Only the parts that are touched
// become resident. Indexes are not checked, and changes are not thread-safe.
class TwoBitBitmap {
 public:
  static constexpr unsigned many = 3;

  explicit TwoBitBitmap(uint64_t size);

  uint64_t size() const { return size_; }
  void clear() { bits_.clear(); }

  // A counter that has reached `many` stays there.
  void increment(uint64_t index) {
    uint64_t* pair = &bits_.words()[index / 64 * 2];
    const uint64_t bit = uint64_t{1} << index % 64;
    const uint64_t low = pair[0], high = pair[1];
    pair[0] = (low ^ bit) | (high & bit);
    pair[1] = high | (low & bit);
  }

  unsigned get(uint64_t index) const {
    const uint64_t* pair = &bits_.words()[index / 64 * 2];
    return static_cast<unsigned>((pair[0] >> index % 64 & 1) | (pair[1] >> index % 64 & 1) << 1);
  }

  // The indexes whose counter is from `least` to `most`, in ascending order. Those at 0 are never given.
  void for_each_batch(unsigned least, unsigned most, const IndexBatch& visit) const;
  template <typename Visit>
  void for_each(unsigned least, unsigned most, Visit visit) const {
    for_each_batch(least, most, [&](std::span<uint64_t> indexes) {
      for (const uint64_t index : indexes) visit(index);
    });
  }

  // Pairs of words: the low bits of 64 counters, then their high bits.
  std::span<uint64_t> words() { return bits_.words(); }

 private:
  uint64_t size_;
  Bitset bits_;
};

}  // namespace hashcut
