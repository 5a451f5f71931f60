#pragma once

#include <functional>
#include <span>

#include "core/sort/sort_item.h"
#include "core/spill/bucket_reader.h"

namespace hashcut {

// Sorts a bucket that fits in memory. One worker's.
class MemorySort {
 public:
  using Visit = std::function<void(std::span<const SortItem>)>;

  static uint64_t memory_for(const Bucket& bucket) { return bucket.bytes + 8 * bucket.entries + 8; }

  MemorySort(const Runtime& runtime, size_t memory);

  // Empties the bucket, and gives its first `limit` items in batches. A bucket of one item needs no memory.
  void sort(Bucket& bucket, uint64_t limit, const Visit& visit);

 private:
  Bytes key_of(uint64_t handle) const { return sort_item_at(items_ + (handle & offset_mask_)).key; }
  void sort_handles(std::span<uint64_t> handles, size_t depth, unsigned rounds) const;

  BucketReader reader_;
  Buffer memory_;
  char* items_ = nullptr;
  uint64_t offset_mask_ = 0;
};

}  // namespace hashcut
