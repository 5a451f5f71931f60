// For the filters that spread a key over all their memory, and so cannot be worked on a window at a time. The keys are
// divided by the top bits of their hashes into shards that fit the workspace, and each shard gets a filter of its own.
#pragma once

#include <functional>
#include <span>

#include "core/probe/filter_hashes.h"
#include "core/probe/pending_lookups.h"

namespace hashcut {

// Sets `answers[i]` to 1 if the key may be present, else to 0. It takes a batch at a time.
using FilterTest = std::function<void(std::span<const uint64_t> hashes, uint8_t* answers)>;

class FilterShards {
 public:
  // What building the filter of a shard may take, for each key of the largest.
  static constexpr uint64_t filter_bytes_a_key = 20;
  // Beyond 600,000 keys a fuse filter is no denser for being larger, and shards are at least half of this.
  static constexpr uint64_t most_keys = 1'250'000;
  static uint64_t most_keys_in(const Plan& plan);
  // How many top bits divide `total` into shards of at most `most`.
  static unsigned bits_for(uint64_t total, uint64_t most);

  FilterShards(const Runtime& runtime, FilterHashes& hashes, unsigned shard_bits);

  // Either of these uses the hashes up. They give each shard's, with repeats, to be changed at will, on any worker.
  void for_each(const std::function<void(size_t shard, std::span<uint64_t> hashes)>& visit);
  // Each filter answers the lookups of its shard, and is then dropped.
  void answer(PendingLookups<Bytes>& lookups, const std::function<FilterTest(std::span<uint64_t> hashes)>& build,
              const PendingLookups<Bytes>::Answer& answer);

 private:
  // The hashes and the waiting keys of one bucket, or of a part of it.
  struct Share {
    size_t bucket;
    Bucket* hashes;
    Bucket* lookups;
  };
  struct Worker {
    Worker(const Runtime& runtime, unsigned worker);
    unsigned index;
    BucketReader reader;
    Buffer gathered;
  };
  using Visit = std::function<void(Worker& worker, size_t shard, std::span<const Share> shares)>;

  void walk(const Visit& visit);
  void descend(Worker& worker, std::span<const Share> shares, size_t prefix, unsigned bits, const Visit& visit);
  std::span<uint64_t> gather(Worker& worker, std::span<const Share> shares);

  const Runtime runtime_;
  const unsigned shard_bits_;
  HashCutter<Number>& hashes_;
  HashCutter<Bytes>* lookups_ = nullptr;
};

}  // namespace hashcut
