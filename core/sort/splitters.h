#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/sort/sort_item.h"
#include "core/spill/bucket_reader.h"

namespace hashcut {

// The bounds between buckets of about equal size, from a sample of the keys. Only a window of each key counts, so
// long keys take no memory here; keys that share a frequent window get a bucket of their own.
class Splitters {
 public:
  static constexpr size_t window_size = 96;

  // One bucket.
  Splitters() = default;
  // Windows start at `depth`. If the keys of `sample` differ there, no bucket gets them all. `most_buckets` is at
  // least 4.
  Splitters(BucketReader& reader, Bucket& sample, size_t depth, size_t most_buckets);

  size_t buckets() const { return windows_.size() + 1; }
  // For at most batch_size padded keys.
  void classify(std::span<const Bytes> keys, uint32_t* buckets) const;

 private:
  size_t depth_ = 0;
  std::vector<std::string> windows_;      // the least window of each bucket but the first
  std::vector<__uint128_t> prefixes_{0};  // of the windows, filled up to a power of two
  std::vector<uint32_t> same_prefix_end_{0};
};

// How many bytes all keys of the bucket have in common. It takes the memory of one more key.
size_t common_prefix(BucketReader& reader, Bucket& bucket);

}  // namespace hashcut
