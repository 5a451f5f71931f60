#pragma once

#include <hashcut/probe/filter_hashes.h>

#include <memory>
#include <vector>

namespace hashcut {

// Bloom filters that keys must pass on their way through a Grouping. A filter that fits the resident share stands in
// front of it. For a larger one a coarse filter of that size does, and the distinct keys that get through are looked
// up afterwards, a window at a time, so the promised rate holds under every budget.
class FilterChain : public ScanConsumer {
 public:
  FilterChain(const Runtime& runtime, KeyType type, size_t filters, Grouping& grouping);

  std::unique_ptr<FilterHashes> make_hashes() const { return std::make_unique<FilterHashes>(runtime_, type_, false); }
  void add(std::unique_ptr<FilterHashes> hashes, const FilterShape& shape);

  void take(unsigned worker, const KeyBatch& batch) override;
  bool wants_pause() const override { return grouping_.wants_pause(); }
  void pause() override { grouping_.pause(); }

  // In place of Grouping::reduce.
  void reduce(unsigned position_width, GroupSink& sink);

 private:
  struct LargeFilter {
    std::unique_ptr<FilterHashes> hashes;
    FilterShape shape;
  };

  template <typename Key>
  void sift(unsigned worker, Entries<Key> entries);

  const Runtime runtime_;
  const KeyType type_;
  const uint64_t memory_each_;
  Grouping& grouping_;
  std::vector<ResidentFilter> resident_;
  std::vector<LargeFilter> large_;
};

}  // namespace hashcut
