// A set of ranges of addresses of one family. Add them all, seal it, then ask from any thread.
#pragma once

#include <hashcut/memory/buffer.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace hashcut {

// The answer of a list to a key that it lacks. Any other answer is the id of an entry.
inline constexpr uint64_t unlisted = UINT64_MAX;

template <typename Value>
class AddressRanges {
 public:
  struct Range {
    Value first, last;
  };

  // Only what is used of `memory` becomes resident. The caller keeps `bytes()` within it. Without ids, all are 0.
  AddressRanges(size_t memory, bool keeps_ids) : memory_(memory), keeps_ids_(keeps_ids) {}

  void add(Range range, uint64_t id);
  // The most that it takes, while it is sealed and afterwards.
  size_t bytes() const { return added_ * (keeps_ids_ ? bytes_with_id : sizeof(Range) + 1); }
  void seal();

  // For a batch (see rows.h): the id of the narrowest range that holds each value, and of those the least.
  void find(std::span<const Value> values, uint64_t* ids) const;

 private:
  struct Entry : Range {
    uint64_t id;
  };
  // An entry may split another in two.
  static constexpr size_t bytes_with_id = sizeof(Entry) + 2 * (sizeof(Range) + sizeof(uint64_t) + 1);

  void join_overlaps();
  void keep_narrowest();
  void make_cells();

  const size_t memory_;
  const bool keeps_ids_;
  size_t added_ = 0;
  Buffer ranges_;  // once sealed, `size_` of them, ascending and apart
  Buffer ids_;
  size_t size_ = 0;

  // The stretch that the ranges start in is cut into equal cells, each with the last range that starts before it.
  std::vector<uint32_t> cells_;
  unsigned cell_shift_ = 0;
};

}  // namespace hashcut
