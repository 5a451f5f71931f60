// Internal: the keys that go into a filter file or out of it. They are read before the filter is locked, so that a slow
// pipe keeps no other writer waiting, and are kept as hashes. If those outgrow the limit on temporary space, the files
// are read again for each window of the filter.
#pragma once

#include <hashcut/jobs/bloom.h>

#include "core/probe/filter_hashes.h"
#include "jobs/engine.h"

namespace hashcut {

// The calls after `read` are those of FilterHashes.
class KeysForFilter {
 public:
  KeysForFilter(const BloomOptions& options, const KeyOptions& keys);

  void read(FilterLayout layout);

  uint64_t distinct() const { return distinct_; }
  uint64_t capacity() const;
  void insert_into(FilterWindow& window);
  uint64_t remove_from(FilterWindow& window);

  Engine engine;

 private:
  // `visit` gets the hash of each record's key, and is called by one worker at a time.
  void read_again(const std::function<void(std::span<const uint64_t>)>& visit);

  std::optional<FilterHashes> hashes_;
  uint64_t distinct_ = 0;
};

}  // namespace hashcut
