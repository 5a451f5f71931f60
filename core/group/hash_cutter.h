// Cuts one lane of one operand into buckets by hash, so that equal keys meet in one bucket. On the way, a small table
// in front of the buckets merges the rows of frequent keys, for as long as that pays.
//
// The hash of a fixed-width key is one-to-one, so it is stored in place of the key, less the bits that chose the
// bucket.
#pragma once

#include <type_traits>

#include "core/base/per_worker.h"
#include "core/group/front_policy.h"
#include "core/group/query.h"
#include "core/group/row_codec.h"
#include "core/sets/key_table.h"
#include "core/sets/number_cache.h"
#include "core/sets/scramble.h"
#include "core/spill/runtime.h"

namespace hashcut {

enum class Repeats { merged, kept_apart };

template <typename Key>
class HashCutter {
 public:
  // With filter_seed, Numbers are hashes of 64 bits.
  HashCutter(const Runtime& runtime, const Query& query, uint64_t seed, Repeats repeats);

  void add(unsigned worker, Rows<Key> rows);
  // When all has been added.
  void close();

  Buckets& buckets() { return buckets_; }
  uint64_t written() const { return buckets_.written; }
  RowFormat format() const { return format_; }

  // Decodes what a BucketReader gives of a bucket, with the keys that were added.
  void read(size_t bucket, std::string_view bytes, const std::function<void(const Rows<Key>&)>& visit) const;

  // Tables need only the stored bits of a key. This calls `visit` with a value of the narrowest type that holds them.
  template <typename Visit>
  void with_stored_type(Visit visit) const {
    if constexpr (std::is_same_v<Key, WideNumber>) {
      if (format_.key_width() <= sizeof(Number)) return visit(Number());
    }
    visit(Key());
  }
  // From such keys to those that were added. `room` holds a batch.
  template <typename Stored>
  Rows<Key> restore(size_t bucket, const Rows<Stored>& rows, Key* room) const {
    if constexpr (is_fixed_width<Key>) {
      const Key prefix = Key{bucket} << format_.key_bits;
      for (size_t i = 0; i < rows.size; ++i) room[i] = prefix | rows.keys[i];
      return scramble_.undo({room, rows}, room);
    } else {
      return rows;
    }
  }

 private:
  struct Worker {
    Worker(Buckets& buckets, unsigned index);

    BucketWriter writer;
    FrontPolicy policy;
    Buffer memory;
    std::conditional_t<is_fixed_width<Key>, NumberCache<Key>, KeyTable<Bytes>> table;
    bool table_is_ready = false;
  };

  void write(Worker& worker, const Rows<Key>& rows) const;
  size_t merge_or_write(Worker& worker, const Rows<Key>& rows) const;
  void prepare_table(Worker& worker, const Rows<Key>& like) const;
  void empty_table(Worker& worker) const;

  const Plan& plan_;
  const uint64_t seed_;
  const Scramble<std::conditional_t<is_fixed_width<Key>, Key, Number>> scramble_;
  const Repeats repeats_;
  const unsigned bucket_bits_;
  const RowFormat format_;
  Buckets buckets_;
  PerWorker<Worker> workers_;
};

}  // namespace hashcut
