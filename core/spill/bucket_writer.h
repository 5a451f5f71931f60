#pragma once

#include <hashcut/spill/page_store.h>

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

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
    if (cursor.room < most) [[unlikely]]
      turn_page(bucket);
    const Cursor before = cursor;
    // The CPU cannot follow a thousand streams by itself.
    __builtin_prefetch(before.at + 128, 1);
    char* const end = write(before.at);
    cursor = {end, before.room - static_cast<uint32_t>(end - before.at), before.entries + 1};
  }

  // An entry that is the first `size` bytes of `word`.
  void put_word(size_t bucket, uint64_t word, size_t size) {
    put(bucket, size, [=](char* to) {
      store(to, word);
      return to + size;
    });
  }

  // Writes one entry of any size, from pieces that need no padding.
  void put_pieces(size_t bucket, std::initializer_list<std::string_view> pieces);

  void close();

 private:
  struct Cursor {
    char* at = nullptr;
    uint32_t room = 0;
    uint32_t entries = 0;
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
