// Bloom filters that keys must pass on their way to a Grouping. A filter that fits the resident share stands in
// front of it. For a larger one a coarse filter of that size does, and the keys that get through wait to be looked
// up a window at a time, so the promised rate holds under every budget.
#pragma once

#include <memory>
#include <vector>

#include "core/probe/filter_hashes.h"
#include "core/probe/pending_lookups.h"

namespace hashcut {

class FilterChain : public ScanConsumer {
 public:
  FilterChain(const Runtime& runtime, KeyType type, size_t filters, const State& state, Grouping& grouping);

  std::unique_ptr<FilterHashes> make_hashes() const { return std::make_unique<FilterHashes>(runtime_, type_, false); }
  void add(std::unique_ptr<FilterHashes> hashes, FilterShape shape);

  // For a scan. The keys that wait are in the Bytes lane when they reach the grouping.
  void take(unsigned worker, const KeyBatch& batch) override;
  bool wants_pause() const override { return (waiting_ ? waiting_->grouping() : grouping_).wants_pause(); }
  void pause() override { (waiting_ ? waiting_->grouping() : grouping_).pause(); }

  // After the scan, sends the keys that wait through the large filters.
  void finish();

 private:
  struct LargeFilter {
    std::unique_ptr<FilterHashes> hashes;
    FilterShape shape;
  };

  template <typename Key>
  void sift(unsigned worker, Rows<Key> rows);
  RowSink& next() { return waiting_ ? static_cast<RowSink&>(*waiting_) : grouping_; }
  void open_lookups();

  const Runtime runtime_;
  const KeyType type_;
  const uint64_t memory_each_;
  const State state_;
  Grouping& grouping_;
  std::vector<ResidentFilter> resident_;
  std::vector<LargeFilter> large_;
  std::unique_ptr<PendingLookups<Bytes>> waiting_;  // for the next large filter
};

}  // namespace hashcut
