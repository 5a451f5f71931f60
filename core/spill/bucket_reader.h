// The way out of a bucket.
#pragma once

#include <hashcut/memory/buffer.h>

#include <functional>
#include <string_view>

#include "core/spill/runtime.h"

namespace hashcut {

// Gives a bucket's contents as runs of whole entries, in padded memory and in no useful order. It takes a page, plus
// the longest entry if that is larger. One for each worker.
class BucketReader {
 public:
  using Visit = std::function<void(std::string_view entries)>;

  explicit BucketReader(const Runtime& runtime);

  // Empties the bucket. Several readers may share the work.
  void drain(Bucket& bucket, const Visit& visit);
  // Leaves the bucket as it is. Its pages cannot spill meanwhile, so `visit` must not write to any bucket.
  void peek(Bucket& bucket, const Visit& visit);

 private:
  void take(Page& page, bool advances, const Visit& visit);

  PageStore& store_;
  Monitor& monitor_;
  Buffer spare_;
  Buffer long_entry_;
  size_t joined_ = 0;  // bytes of the long entry so far
};

}  // namespace hashcut
