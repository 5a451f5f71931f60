#pragma once

#include "core/group/grouping.h"
#include "core/probe/filter_slices.h"
#include "core/spill/bucket_reader.h"

namespace hashcut {

// Keys that wait to be looked up in a filter that is not in memory. `Stored` is Bytes to keep the keys themselves,
// whose repeats may be merged, and Number to keep only the hash of each occurrence.
template <typename Stored>
class FilterQuestions : public GroupSink {
 public:
  using Answer = std::function<void(unsigned worker, const Entries<Stored>& entries, const uint8_t* present)>;

  FilterQuestions(const Runtime& runtime, KeyType type, bool counts, unsigned position_width);

  void take(unsigned worker, const Entries<Number>& entries) override;
  void take(unsigned worker, const Entries<Bytes>& entries) override;

  // For a scan to fold the questions through.
  Grouping& grouping() { return grouping_; }

  // Answers every question, once. `fill` puts the filter's bits into each window in turn.
  void answer(const FilterShape& shape, const std::function<void(FilterWindow&)>& fill, const Answer& answer);

 private:
  template <typename Key>
  void add(unsigned worker, const Entries<Key>& entries);
  void answer_bucket(unsigned worker, BucketReader& reader, size_t index, const FilterWindow& window,
                     const Answer& answer);

  const Runtime runtime_;
  const KeyType type_;
  Grouping grouping_;
  HashCutter<Stored>& cutter_;
};

}  // namespace hashcut
