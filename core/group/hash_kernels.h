#pragma once

#include <algorithm>

#include "core/group/grouping.h"
#include "core/group/hash_reducer.h"

namespace hashcut {

// Shares the workspace among as many HashReducers as the longest key allows.
class Grouping::HashKernels {
 public:
  // `wanted` is the memory that the largest table would take.
  HashKernels(const Runtime& runtime, uint64_t longest_key, uint64_t wanted)
      : runtime_(runtime),
        workers_(runtime.plan.workers_with(3 * longest_key + 256 * kibibyte)),
        memory_(std::min(runtime.plan.workspace / workers_ - longest_key, std::max(wanted, 2 * longest_key + 4096))),
        states_(workers_) {}

  unsigned workers() const { return workers_; }

  template <typename Key>
  HashReducer<Key> reducer(unsigned worker) {
    State& state = states_.get(worker, runtime_, memory_);
    return {runtime_, worker, state.reader, {state.memory.data(), state.memory.size()}};
  }

  template <typename Key>
  static uint64_t wanted_by(HashCutter<Key>& lane) {
    uint64_t wanted = 0;
    for (size_t i = 0; i < lane.buckets().size(); ++i) {
      const Bucket& bucket = lane.buckets()[i];
      wanted = std::max(wanted, KeyTable<Key>::memory_for(bucket.entries, bucket.bytes, lane.format().positions()));
    }
    return wanted;
  }

 private:
  struct State {
    State(const Runtime& runtime, size_t size) : reader(runtime), memory(size, Buffer::Pages::huge) {}
    BucketReader reader;
    Buffer memory;
  };

  const Runtime runtime_;
  const unsigned workers_;
  const uint64_t memory_;
  PerWorker<State> states_;
};

}  // namespace hashcut
