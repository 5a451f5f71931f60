// The sorter's items for any rows in any order. An order is a rank in front of the key's Bytes: none for key order, the
// position for input order, and for count order a code that is smaller for a higher count or sum.
//
//     | size | size | leading parts | rank | rest of the key | state | payload |
//                   '- sorts --------------------------------'- is carried ----'
#pragma once

#include <hashcut/emit/output.h>
#include <hashcut/keys/key_options.h>

#include <optional>

#include "core/base/state.h"
#include "core/keys/tuple_key.h"
#include "core/sort/splitters.h"
#include "core/spill/bucket_writer.h"

namespace hashcut {

// See sorter.h for what its parts do.
struct ByteItems {
  Order order = Order::key;  // input, key or count
  KeyType type = KeyType::text;
  State
      state;  // that comes out with the keys, as does the count in count order; its position width serves the rank too
  bool payloads = false;

  const KeyShape* shape = nullptr;  // only one with leading parts, which come before the rank

  bool ranks_amounts() const { return order == Order::count && state.sum && !state.count; }
  State carried() const {
    State rest = state;
    if (order == Order::count) (ranks_amounts() ? rest.sum : rest.count) = false;
    return rest;
  }
  size_t leading_size(Bytes key) const {
    return shape != nullptr && order != Order::key ? shape->leading_size(key) : 0;
  }
  class Distributor;
  class MemorySort;
};

class ByteItems::Distributor {
 public:
  explicit Distributor(const ByteItems& items) : items_(items) {}
  Distributor(const ByteItems& items, BucketReader& reader, Bucket& sample, size_t most_buckets, bool must_divide)
      : items_(items), splitters_(reader, sample, most_buckets, must_divide) {}

  size_t buckets() const { return splitters_.buckets(); }
  void put_rows(BucketWriter& writer, const AnyRows& rows) const;
  void put_items(BucketWriter& writer, std::string_view items) const;

 private:
  ByteItems items_;
  Splitters splitters_;
};

class ByteItems::MemorySort {
 public:
  static uint64_t memory_for(const Bucket& bucket) { return bucket.bytes + 8 * bucket.entries + 8; }

  MemorySort(const ByteItems& items, const Runtime& runtime, size_t memory)
      : items_(items), reader_(runtime), memory_(memory, Buffer::Pages::huge) {}

  void open(Bucket& bucket, uint64_t limit);
  std::optional<AnyRows> next();

 private:
  ByteItems items_;
  BucketReader reader_;
  Buffer memory_;
  char* text_ = nullptr;               // the items
  std::span<const uint64_t> offsets_;  // of those that are still to be given
  RowBuffer<Bytes> batch_;
};

}  // namespace hashcut
