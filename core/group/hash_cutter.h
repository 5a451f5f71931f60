#pragma once

#include <type_traits>

#include "core/base/per_worker.h"
#include "core/group/entry_codec.h"
#include "core/group/front_policy.h"
#include "core/sets/key_table.h"
#include "core/sets/number_cache.h"
#include "core/sets/scramble.h"
#include "core/spill/runtime.h"

namespace hashcut {

// Cuts one lane of one operand into buckets by hash, so that equal keys meet in one bucket. Numbers lie there
// scrambled.
template <typename Key>
class HashCutter {
 public:
  // With `combines`, repeats of a key are merged on the way where that pays.
  HashCutter(const Runtime& runtime, EntryFormat format, uint64_t seed, bool combines);

  void add(unsigned worker, Entries<Key> entries);
  // When all has been added.
  void close();

  Buckets& buckets() { return buckets_; }
  uint64_t written() const { return buckets_.written; }
  EntryFormat format(size_t bucket = 0) const;
  // The keys that were added, for entries from a bucket. `room` holds a batch.
  Entries<Key> restore(const Entries<Key>& entries, Key* room) const;

 private:
  static constexpr bool numbers = std::is_same_v<Key, Number>;

  struct Worker {
    Worker(Buckets& buckets, unsigned index);

    BucketWriter writer;
    FrontPolicy policy;
    Buffer memory;
    std::conditional_t<numbers, NumberCache, KeyTable<Bytes>> table;
    bool table_is_ready = false;
  };

  void write(Worker& worker, const Entries<Key>& entries) const;
  size_t merge_or_write(Worker& worker, const Entries<Key>& entries) const;
  void prepare_table(Worker& worker, const Entries<Key>& like) const;
  void empty_table(Worker& worker) const;

  const Plan& plan_;
  EntryFormat format_;
  const uint64_t seed_;
  const Scramble scramble_;
  const bool combines_;
  const unsigned bits_;
  Buckets buckets_;
  PerWorker<Worker> workers_;
};

}  // namespace hashcut
