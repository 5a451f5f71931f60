#pragma once

#include <hashcut/base/per_worker.h>
#include <hashcut/group/entry_codec.h>
#include <hashcut/group/front_policy.h>
#include <hashcut/sets/key_table.h>
#include <hashcut/spill/runtime.h>

namespace hashcut {

// Cuts one lane of one operand into buckets by hash, so that equal keys meet in one bucket.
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
  EntryFormat format() const { return format_; }

 private:
  struct Worker {
    Worker(Buckets& buckets, unsigned index);

    BucketWriter writer;
    FrontPolicy policy;
    Buffer memory;
    KeyTable<Key> table;
    bool table_is_ready = false;
  };

  void prepare_table(Worker& worker, const Entries<Key>& like) const;
  void empty_table(Worker& worker) const;

  const Plan& plan_;
  const EntryFormat format_;
  const uint64_t seed_;
  const bool combines_;
  const unsigned bits_;
  Buckets buckets_;
  PerWorker<Worker> workers_;
};

}  // namespace hashcut
