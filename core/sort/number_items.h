// The sorter's items for bare integer or address keys: each is the low bytes of its WideNumber, and nothing else.
#pragma once

#include <optional>

#include "core/keys/key_bytes.h"
#include "core/sort/bounds.h"
#include "core/spill/bucket_reader.h"
#include "core/spill/bucket_writer.h"

namespace hashcut {

// See sorter.h for what its parts do.
struct NumberItems {
  KeyType type;

  size_t width() const { return (wide_bits_of(type) + 7) / 8; }
  class Distributor;
  class MemorySort;
};

class NumberItems::Distributor {
 public:
  explicit Distributor(NumberItems items) : items_(items) {}
  Distributor(NumberItems items, BucketReader& reader, Bucket& sample, size_t most_buckets, bool must_divide);

  size_t buckets() const { return bounds_.size() + 1; }
  void put_rows(BucketWriter& writer, const AnyRows& rows) const;
  void put_items(BucketWriter& writer, std::string_view items) const;

 private:
  void put(BucketWriter& writer, std::span<const WideNumber> keys) const;

  NumberItems items_;
  Bounds bounds_;  // the greatest key of each bucket but the last
};

class NumberItems::MemorySort {
 public:
  static uint64_t memory_for(const Bucket& bucket) { return sizeof(WideNumber) * bucket.entries; }

  MemorySort(NumberItems items, const Runtime& runtime, size_t memory)
      : items_(items), reader_(runtime), memory_(memory, Buffer::Pages::huge) {}

  void open(Bucket& bucket, uint64_t limit);
  std::optional<AnyRows> next();

 private:
  NumberItems items_;
  BucketReader reader_;
  Buffer memory_;
  size_t given_ = 0, limit_ = 0;
  std::optional<uint64_t> shared_high_word_;  // then the memory holds low words alone
  WideNumber batch_[batch_size];
};

}  // namespace hashcut
