// The one external sort. It distributes rather than merges: a sample gives splitters, items go to the bucket of their
// range, and each bucket is sorted in memory, so every step is parallel and the output needs no merge.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/base/per_worker.h"
#include "core/emit/emitter.h"
#include "core/sort/sort_item.h"
#include "core/spill/runtime.h"

namespace hashcut {

// What sorts before an item's own bytes: one byte, then `width` bytes of a big-endian number.
struct Rank {
  uint8_t lead = 0;
  unsigned width = 0;
  uint64_t value = 0;
};

// Sorts by rank and key, bytewise. No two items may be equal in both.
class Sorter {
 public:
  class Distribution;

  class Writer {
   public:
    Writer(Sorter& sorter, unsigned worker) : sorter_(sorter), worker_(worker) {}

    // `key` is padded.
    void add(Rank rank, Bytes key, Bytes payload = {}) {
      const size_t most = 2 * longest_varint + sizeof(Rank) + key.size() + payload.size();
      if (size_ + most > capacity) flush();
      if (most > capacity) return add_long(rank, key, payload);
      char* to = put_padded(put_head(staged_ + size_, rank, key, payload), key);
      if (!payload.empty()) to += payload.copy(to, payload.size());
      size_ = static_cast<size_t>(to - staged_);
    }
    void flush();

   private:
    static constexpr size_t capacity = 8192;

    static char* put_head(char* to, Rank rank, Bytes key, Bytes payload) {
      to = put_varint(put_varint(to, 1 + rank.width + key.size()), payload.size());
      *to++ = static_cast<char>(rank.lead);
      return rank.width == 0 ? to : put_big_endian(to, rank.value, rank.width);
    }
    void add_long(Rank rank, Bytes key, Bytes payload);

    Sorter& sorter_;
    unsigned worker_;
    size_t size_ = 0;
    char staged_[capacity + key_padding];
  };

  using Print = std::function<void(ResultWriter& writer, std::span<const SortItem> items)>;

  explicit Sorter(const Runtime& runtime);
  ~Sorter();

  Writer& writer(unsigned worker) { return writers_.get(worker, *this, worker); }

  // The rest is for when no worker is running.

  // Says that the items so far are a random sample, about `share` of all. The others then go straight to their
  // buckets, which saves a pass.
  void sample_is_in(double share);
  // Prints the first `limit` items in order. An item's key starts with its rank.
  void drain(Emitter& emitter, uint64_t limit, const Print& print);

 private:
  struct Draining;

  void close();
  std::unique_ptr<Distribution> spread(Bucket& bucket, uint64_t bytes, bool with_pivot);
  void drain(Buckets& buckets, Draining& draining);
  void sort_each(Buckets& buckets, size_t first, size_t end, unsigned workers, Draining& draining);

  const Runtime runtime_;
  std::unique_ptr<Distribution> items_;
  PerWorker<Writer> writers_;
};

}  // namespace hashcut
