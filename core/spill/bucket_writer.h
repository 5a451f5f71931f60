// The way into a row of buckets. A worker writes each entry at its own cursor for that bucket, with no lock. With few
// workers, a cursor runs through a page of the pool. With many, that would take the whole pool, so it runs through a
// stage of a few cache lines, which is then copied to a page that all workers share.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "core/spill/page_store.h"

namespace hashcut {

// One worker's. An entry is any run of bytes, and is never split between pages unless it is larger than one. Entries
// reach the buckets as pages fill, and all are there once every writer of the row is closed.
class BucketWriter {
 public:
  using Pieces = std::initializer_list<std::string_view>;

  BucketWriter(Buckets& buckets, unsigned worker);
  BucketWriter(const BucketWriter&) = delete;
  ~BucketWriter();

  // At least Plan::least_stage.
  size_t capacity() const { return capacity_; }

  // Calls `write(to)`, which writes one entry of at most `most` bytes (and may spoil the padding after it) and
  // returns its end. `most` is at most capacity().
  template <typename Write>
  void put(size_t bucket, size_t most, Write write) {
    Cursor& cursor = cursors_[bucket];
    if (cursor.room() < most) [[unlikely]]
      make_room(bucket);
    const Cursor before = cursor;
    cursor = before.after(static_cast<size_t>(write(before.at) - before.at));
  }

  // Puts the low `bits` bits of each value, as `size` bytes, into the bucket that the bits above them name.
  void put_low_bits(std::span<const uint64_t> values, unsigned bits, size_t size);

  // Writes one entry of any size, from pieces that need no padding.
  void put_pieces(size_t bucket, Pieces pieces);

  // Nothing may be put afterwards.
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

  bool is_staged() const { return stages_.size() > 0; }
  char* start_of(const Cursor& cursor) const { return cursor.at + cursor.room() - capacity_; }
  void make_room(size_t bucket);
  void hand_in(size_t bucket);
  void push(Bucket& bucket, Page* page);
  void share(Bucket& bucket, Pieces pieces, size_t size, uint32_t entries);
  void put_long(Bucket& bucket, Pieces pieces, size_t size);

  Buckets& buckets_;
  PageStore& store_;
  const unsigned worker_;
  size_t capacity_;
  std::vector<Cursor> cursors_;
  Buffer stages_;
  Page* next_shared_page_ = nullptr;  // acquired early, as that may write to disk and no lock may be held then
};

}  // namespace hashcut
