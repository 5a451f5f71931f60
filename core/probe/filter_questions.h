#pragma once

#include <hashcut/group/group_sink.h>
#include <hashcut/group/hash_cutter.h>
#include <hashcut/probe/filter_slices.h>
#include <hashcut/spill/bucket_reader.h>

namespace hashcut {

// Keys that wait to be looked up in a filter that is not in memory. `Stored` is Bytes to keep the keys themselves, and
// Number to keep only their hashes.
template <typename Stored>
class FilterQuestions : public GroupSink {
 public:
  using Answer = std::function<void(unsigned worker, const Entries<Stored>& entries, const uint8_t* present)>;

  FilterQuestions(const Runtime& runtime, KeyType type, bool counts, unsigned position_width);

  void take(unsigned worker, const Entries<Number>& entries) override;
  void take(unsigned worker, const Entries<Bytes>& entries) override;

  // Answers every question, once. `fill` puts the filter's bits into each window in turn.
  void answer(const FilterShape& shape, const std::function<void(FilterWindow&)>& fill, const Answer& answer);

 private:
  template <typename Key>
  void add(unsigned worker, const Entries<Key>& entries);
  void answer_bucket(unsigned worker, BucketReader& reader, size_t index, const FilterWindow& window,
                     const Answer& answer);

  const Runtime runtime_;
  const KeyType type_;
  HashCutter<Stored> cutter_;
};

}  // namespace hashcut
