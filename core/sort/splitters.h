// The bounds between buckets of about equal size, from a sample of the keys. Only a window of each key counts, so
// long keys take no memory here; keys that share a frequent window get a bucket of their own.
//
// A window is at first the start of the key. For a bucket that has to be cut again it is where the key departs from a
// pivot, which is one of the keys, drawn at random: how far they agree, and what follows. Such windows sort as the keys
// do, and the pivot's parts the smaller keys from the greater. So however long the starts that keys share, each round
// does at least what a round of quicksort does.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/sort/bounds.h"
#include "core/sort/sort_item.h"
#include "core/spill/bucket_reader.h"

namespace hashcut {

inline constexpr size_t samples_per_bucket = 8;

class Splitters {
 public:
  static constexpr size_t window_size = 96;

  // One bucket.
  Splitters() = default;
  // `most_buckets` is at least 4. With a pivot, which takes the memory of one key, no bucket gets all of `sample`.
  Splitters(BucketReader& reader, Bucket& sample, size_t most_buckets, bool with_pivot);

  size_t buckets() const { return windows_.size() + 1; }
  // For at most batch_size padded keys.
  void classify(std::span<const Bytes> keys, uint32_t* buckets) const;

 private:
  // `room` is padded, and holds a window.
  Bytes window_of(Bytes key, char* room) const;

  std::optional<Buffer> pivot_;
  std::vector<std::string> windows_;  // the least window of each bucket but the first
  Bounds prefixes_;                   // the first 16 bytes of each
  std::vector<uint32_t> same_prefix_end_{0};
};

}  // namespace hashcut
