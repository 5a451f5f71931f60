// Keys that wait to be looked up in a filter that is not in memory. They are cut by the filter's hash, so each window
// of the filter answers a few buckets.
#pragma once

#include "core/group/grouping.h"
#include "core/probe/filter_windows.h"
#include "core/spill/bucket_reader.h"

namespace hashcut {

// `Stored` is Bytes to keep the keys themselves, whose repeats may be merged, and Number to keep only the hash of each
// occurrence.
template <typename Stored>
class PendingLookups : public RowSink {
 public:
  using Answer = std::function<void(unsigned worker, const Rows<Stored>& rows, const uint8_t* present)>;

  PendingLookups(const Runtime& runtime, KeyType type, const State& state);

  void take(unsigned worker, const AnyRows& rows) override;

  // For a scan to fold the keys through.
  Grouping& grouping() { return grouping_; }

  // Answers every lookup, once. `fill` puts the filter's bits into each window in turn.
  void answer(const FilterShape& shape, const std::function<void(FilterWindow&)>& fill, const Answer& answer);

 private:
  void answer_bucket(unsigned worker, BucketReader& reader, size_t index, const FilterWindow& window,
                     const Answer& answer);

  const Runtime runtime_;
  const KeyType type_;
  Grouping grouping_;
  HashCutter<Stored>& cutter_;
};

}  // namespace hashcut
