// Cutting numbers by range: the high bits choose the bucket, so only the low ones are stored.
#pragma once

#include <span>
#include <tuple>

#include "core/base/per_worker.h"
#include "core/spill/bucket_reader.h"
#include "core/spill/bucket_writer.h"

namespace hashcut {

class RangeCutter {
 public:
  // For values below `ranges` x 2^bits.
  RangeCutter(const Runtime& runtime, size_t ranges, unsigned bits);

  void add(unsigned worker, std::span<const uint64_t> values);
  // When all has been added.
  void close();

  Buckets& buckets() { return buckets_; }
  uint64_t written() const { return buckets_.written; }
  unsigned bits() const { return bits_; }
  unsigned entry_size() const { return (bits_ + 7) / 8; }

  // Empties a range, calling `visit(offset)` for each value in it.
  template <typename Visit>
  void drain(BucketReader& reader, size_t range, Visit visit) {
    reader.drain(buckets_[range], [&visit, mask = low_bits(bits_), size = entry_size()](std::string_view entries) {
      // Copies, which stay in registers whatever `visit` stores.
      const auto [local_visit, local_mask, step] = std::tuple(visit, mask, size);
      for (const char *at = entries.data(), *end = at + entries.size(); at != end; at += step) {
        __builtin_prefetch(at + 1024);
        local_visit(load<uint64_t>(at) & local_mask);
      }
    });
  }

 private:
  const unsigned bits_;
  Buckets buckets_;
  PerWorker<BucketWriter> writers_;
};

}  // namespace hashcut
