// The group stage: takes rows, and gives one for each key that its Query keeps. Each operand is cut into buckets as it
// comes: Numbers by range if there are bitmaps, and all else by hash. Then each bucket is reduced by itself.
//
// The keys and their state are those of the first operand. A later operand only adds its bit to the keys that it holds.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "core/base/row_sink.h"
#include "core/group/hash_cutter.h"
#include "core/group/range_reducer.h"
#include "core/scan/consumer.h"

namespace hashcut {

class ReducerPool;
class SortGrouping;

class Grouping : public ScanConsumer, public RowSink {
 public:
  enum class Method {
    hash,
    bitmaps,        // the plan must have ranges, and the query must suit them
    filter_hashes,  // the Numbers are hashes for a Bloom filter, and buckets follow its blocks
    sort,           // see sort_grouping.h; the cutters stay empty, and `reduce` gives Bytes in key order
  };

  // The first operand begins at once. If its repeats are kept apart, it is only cut, for a caller that reads cutters().
  Grouping(const Runtime& runtime, const Query& query, Method method = Method::hash, Repeats repeats = Repeats::merged);
  ~Grouping() override;

  // One key must always come in the same lane.
  void take(unsigned worker, const AnyRows& rows) override;
  void take(unsigned worker, const KeyBatch& batch) override;
  // Ends the operand.
  void finish() override;

  void begin_next_operand();
  // Begins a second and last operand whose rows are not merged: `reduce` gives each of them whose key the first
  // operand holds, with that state.
  void begin_lookups(const State& state);

  // Merges repeats whenever the buckets have grown enough, so that their size follows the distinct keys.
  bool wants_pause() const override;
  void pause() override;

  // Gives the rows, and finishes the sink. Hashed keys come in no order; those of bitmaps come last, ascending.
  void reduce(RowSink& sink);

  // Of the first operand.
  PerLane<HashCutter>& cutters() { return operands_[0].hashed; }
  // About how much its keys are at most, but for those in bitmaps.
  uint64_t key_bytes();
  // For the statistics.
  const char* strategy() const;

 private:
  struct Operand {
    Operand(const Runtime& runtime, const Query& query, uint64_t seed, Repeats repeats, bool with_ranges);
    // Ever, and at present. The first may be asked at any time.
    uint64_t hashed_bytes_written() const;
    uint64_t bytes_written() const { return hashed_bytes_written() + (ranges ? ranges->lists.written() : 0); }
    uint64_t hashed_bytes();
    uint64_t range_bytes() { return ranges ? ranges->lists.buckets().bytes() + ranges->bitmaps.bytes() : 0; }

    PerLane<HashCutter> hashed;
    std::optional<Ranges> ranges;
  };

  void begin_operand(const State& state, Repeats repeats);
  void plan_fold(uint64_t growth, uint64_t held);
  State table_state() const;
  template <typename Key>
  void reduce_bucket(ReducerPool& reducers, unsigned worker, const HashCutter<Key>& lane, size_t index, RowSink& sink);
  void reduce_hashed(RowSink& sink);
  void reduce_ranges(RowSink& sink);
  template <typename Key>
  void fold_hashed(HashCutter<Key>& lane);
  void fold_ranges(Ranges& ranges);

  const Runtime runtime_;
  const Query query_;
  const Method method_;
  const uint64_t seed_;
  std::deque<Operand> operands_;
  std::unique_ptr<SortGrouping> sorted_;
  bool has_lookups_ = false;
  uint64_t next_fold_ = 0;  // in bytes written to the operand's buckets
};

}  // namespace hashcut
