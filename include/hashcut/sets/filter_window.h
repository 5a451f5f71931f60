#pragma once

#include <hashcut/sets/filter_shape.h>

#include <cstdint>
#include <span>

namespace hashcut {

// A run of a Bloom filter's blocks, in memory that someone else owns. It works on batches of filter_hash() values,
// whose cache misses overlap.
//
// A window on part of a blocked filter passes over the hashes of other blocks and leaves their answers as they were,
// so the filter can be built or asked a window at a time. The other layouts spread a key over the whole filter: a
// window on a part of one can only unite, intersect and measure its fill.
//
// Threads may read one window together, or change windows that do not overlap.
class FilterWindow {
 public:
  // `first_byte` and the size of `bytes` are multiples of FilterShape::block_bytes.
  FilterWindow(const FilterShape& shape, uint64_t first_byte, std::span<char> bytes);

  void insert(std::span<const uint64_t> hashes);
  // Also sets `was_new[i]` to whether the key was surely absent just before, else to 0.
  void insert_new(std::span<const uint64_t> hashes, uint8_t* was_new);
  // Sets `answers[i]` to 1 if the key may be present, else to 0.
  void contains(std::span<const uint64_t> hashes, uint8_t* answers) const;
  // Counting filters only. Undoes one insertion of each key that may be present, and returns how many those were.
  uint64_t remove(std::span<const uint64_t> hashes);

  // `other` is the same run of a filter of the same shape. Counters are added, or the lesser is kept.
  void unite(std::span<const char> other);
  void intersect(std::span<const char> other);
  FilterFill fill() const;

  const FilterShape& shape() const { return shape_; }
  uint64_t first_byte() const { return first_byte_; }
  std::span<char> bytes() const { return bytes_; }

 private:
  FilterShape shape_;
  uint64_t first_byte_;
  std::span<char> bytes_;
};

}  // namespace hashcut
