// Shares the workspace among as many HashReducers as the longest key allows.
#pragma once

#include <algorithm>

#include "core/group/hash_cutter.h"
#include "core/group/hash_reducer.h"

namespace hashcut {

class ReducerPool {
 public:
  // `wanted` is the memory that the largest table would take.
  ReducerPool(const Runtime& runtime, uint64_t longest_key, uint64_t wanted)
      : runtime_(runtime),
        workers_(runtime.plan.workers_with(3 * longest_key + 256 * kibibyte)),
        memory_(std::min(runtime.plan.workspace / workers_ - longest_key, std::max(wanted, 2 * longest_key + 4096))),
        shares_(workers_) {}

  unsigned workers() const { return workers_; }

  template <typename Stored>
  HashReducer<Stored> reducer(unsigned worker) {
    Share& share = shares_.get(worker, runtime_, memory_);
    return {runtime_, worker, share.reader, {share.memory.data(), share.memory.size()}};
  }

  template <typename Key>
  static uint64_t wanted_by(HashCutter<Key>& lane, const State& state) {
    uint64_t wanted = 0;
    for (size_t i = 0; i < lane.buckets().size(); ++i) {
      wanted = std::max(wanted, KeyTable<Key>::memory_for(lane.buckets()[i].entries, lane.buckets()[i].bytes, state));
    }
    return wanted;
  }

 private:
  struct Share {
    Share(const Runtime& runtime, size_t size) : reader(runtime), memory(size, Buffer::Pages::huge) {}
    BucketReader reader;
    Buffer memory;
  };

  const Runtime runtime_;
  const unsigned workers_;
  const uint64_t memory_;
  PerWorker<Share> shares_;
};

}  // namespace hashcut
