// The keys that are to go into a filter, kept as their hashes until it is known how many they are.
#pragma once

#include "core/group/grouping.h"
#include "core/probe/distinct_sketch.h"
#include "core/probe/filter_windows.h"

namespace hashcut {

class FilterHashes : public ScanConsumer {
 public:
  // With `counts`, a key is inserted or removed once for each of its records.
  FilterHashes(const Runtime& runtime, KeyType type, bool counts);

  void take(unsigned worker, const KeyBatch& batch) override;
  bool wants_pause() const override { return grouping_.wants_pause(); }
  void pause() override { grouping_.pause(); }
  // When all has been added.
  void close();

  uint64_t distinct() const { return distinct_; }
  // These may be called for any number of windows and filters, while nobody writes to buckets.
  void insert_into(FilterWindow& window);
  // Returns how many records had a key that was absent from the start.
  uint64_t remove_from(FilterWindow& window);
  // For a filter that takes the hashes out of the buckets itself.
  HashCutter<Number>& cutter() { return grouping_.cutters().numbers; }

 private:
  void add(unsigned worker, const AnyRows& rows);
  void apply(const FilterWindow& window, const std::function<void(const Rows<Number>&)>& take, bool is_atomic = false);

  const Runtime runtime_;
  const KeyType type_;
  Grouping grouping_;
  PerWorker<DistinctSketch> sketches_;
  uint64_t distinct_ = 0;
};

}  // namespace hashcut
