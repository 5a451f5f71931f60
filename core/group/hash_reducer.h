// The kernel for hash buckets. The first operand's bucket goes into a table, and the others' look their keys up in it.
// Repeats take no room, so a bucket of any size is just counted if its distinct keys fit. Keys that do not fit are
// cut again with a new seed, as are the other operands' keys that the table lacks. One worker's.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/group/row_codec.h"
#include "core/sets/count_screen.h"
#include "core/sets/key_table.h"
#include "core/spill/bucket_reader.h"

namespace hashcut {

struct BucketInput {
  Bucket* bucket;
  RowFormat format;
};

template <typename Key>
class HashReducer {
 public:
  struct Task {
    // Of the table. If it has the operands, each of the others adds its bit.
    State state;
    std::function<void(const KeyTable<Key>&)> take_table;
    // If set, it gets each of the other operands' rows whose key the first holds.
    std::function<void(const Rows<Key>&)> take_matches;
    // Keys with a lower count may be missing from the tables. Only for one operand with counts.
    uint64_t least_count = 0;
  };

  // `memory` is padded, and at least twice the longest key.
  HashReducer(const Runtime& runtime, unsigned worker, BucketReader& reader, std::span<char> memory);

  // The buckets are of no more use afterwards.
  void reduce(std::span<const BucketInput> operands, const Task& task);

 private:
  std::optional<CountScreen> screen(const BucketInput& input, uint64_t least_count, uint64_t seed,
                                    std::span<char>& memory);
  size_t look_up(const Rows<Key>& rows, const uint64_t* hashes, size_t operand, const Task& task, uint16_t* missing);

  const Runtime runtime_;
  const unsigned worker_;
  BucketReader& reader_;
  const std::span<char> memory_;
  KeyTable<Key> table_;
};

}  // namespace hashcut
