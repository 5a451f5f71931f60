// Brings equal keys together, within the budget. Each operand is cut into buckets as it is scanned: Numbers by range
// if there are bitmaps, and all else by hash. Then each bucket is reduced by itself.
#pragma once

#include <deque>
#include <optional>

#include "core/group/group_sink.h"
#include "core/group/hash_cutter.h"
#include "core/group/query.h"
#include "core/group/range_reducer.h"
#include "core/project/key_batch.h"

namespace hashcut {

class Grouping : public ScanConsumer {
 public:
  enum class Method {
    hash,
    bitmaps,        // the plan must have ranges, and the query must suit them
    filter_hashes,  // the Numbers are hashes for a Bloom filter, and buckets follow its blocks
  };

  Grouping(const Runtime& runtime, const Query& query, Method method);

  // Scan each operand between these two. The keys of a `probing` operand, which is the last, are not
  // merged: `reduce` gives each occurrence of one that the first operand holds, with a position of that width.
  void begin_operand(std::optional<unsigned> probing = std::nullopt);
  void end_operand();

  void add(unsigned worker, const Entries<Number>& entries);
  void add(unsigned worker, const Entries<Bytes>& entries);
  void take(unsigned worker, const KeyBatch& batch) override;

  // Merges repeats whenever the buckets have grown enough, so that their size follows the distinct keys.
  bool wants_pause() const override;
  void pause() override;

  void reduce(GroupSink& sink);

  // Of the first operand.
  HashCutter<Number>& numbers() { return operands_[0].numbers; }
  HashCutter<Bytes>& texts() { return operands_[0].texts; }
  // For the statistics.
  const char* strategy() const;

 private:
  struct Operand {
    Operand(const Runtime& runtime, EntryFormat format, uint64_t seed, bool combines, bool with_ranges);
    uint64_t written() const;

    HashCutter<Number> numbers;
    HashCutter<Bytes> texts;
    std::optional<Ranges> ranges;
  };
  class HashKernels;

  template <typename Key>
  void reduce_bucket(HashKernels& kernels, unsigned worker, HashCutter<Key> Operand::*lane, size_t index,
                     GroupSink& sink);
  void reduce_hashed(GroupSink& sink);
  void reduce_ranges(GroupSink& sink);
  template <typename Key>
  void fold_hashed(HashCutter<Key>& lane);
  void fold_ranges(Ranges& ranges);
  uint64_t operand_bytes();

  const Runtime runtime_;
  const Query query_;
  const Method method_;
  const uint64_t seed_;
  std::deque<Operand> operands_;
  bool probing_ = false;
  uint64_t next_fold_ = 0;  // in bytes written to the operand's buckets
};

}  // namespace hashcut
