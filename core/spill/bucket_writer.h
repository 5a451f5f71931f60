#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "core/spill/page_store.h"

namespace hashcut {

// One worker's open page for each of a row of buckets. An entry is any run of bytes, and is never split between
// pages unless it is larger than one. Entries reach the buckets as pages fill, and at `close`.
class BucketWriter {
 public:
  BucketWriter(Buckets& buckets, unsigned worker);
  BucketWriter(const BucketWriter&) = delete;
  ~BucketWriter();

  size_t capacity() const { return capacity_; }

  // Calls `write(to)`, which writes one entry of at most `most` bytes (and may spoil the padding after it) and
  // returns its end. `most` is at most capacity().
  template <typename Write>
  void put(size_t bucket, size_t most, Write write) {
    Cursor& cursor = cursors_[bucket];
    if (cursor.room() < most) [[unlikely]]
      turn_page(bucket);
    const Cursor before = cursor;
    cursor = before.after(static_cast<size_t>(write(before.at) - before.at));
  }

  // Puts the low `bits` bits of each value, as `size` bytes, into the bucket that the bits above them name.
  void put_low_bits(std::span<const uint64_t> values, unsigned bits, size_t size);

  // Writes one entry of any size, from pieces that need no padding.
  void put_pieces(size_t bucket, std::initializer_list<std::string_view> pieces);

  void close();

 private:
  struct Cursor {
    char* at = nullptr;
    uint64_t tally = 0;  // entries and room, which one addition updates

    uint32_t room() const { return static_cast<uint32_t>(tally); }
    uint32_t entries() const { return static_cast<uint32_t>(tally >> 32); }
    Cursor after(size_t entry_size) const {
      __builtin_prefetch(at + 128, 1);  // the CPU cannot follow a thousand streams by itself
      return {at + entry_size, tally + ((uint64_t{1} << 32) - entry_size)};
    }
  };

  Page* page_of(const Cursor& cursor) const;
  void push_open_page(size_t bucket);
  void turn_page(size_t bucket);

  Buckets& buckets_;
  const unsigned worker_;
  const size_t capacity_;
  std::vector<Cursor> cursors_;
};

}  // namespace hashcut
