// Filters that keys must pass on their way to a Grouping. A filter that fits the resident share stands in front of it.
// For a larger one the keys wait, and are looked up in one part of it at a time, so the promised rate holds under every
// budget. A large blocked filter also has a coarse one in front, which lets fewer keys wait.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/probe/filter_keys.h"
#include "core/probe/filter_shards.h"
#include "core/probe/fuse_filter.h"
#include "core/probe/pending_lookups.h"

namespace hashcut {

class FilterChain : public ScanConsumer {
 public:
  struct Filter {
    uint64_t keys = 0;
    uint64_t bytes = 0;
    double fpr = 0;
  };

  using Lookups = PendingLookups<Bytes>;
  using Large = std::function<void(Lookups& lookups, const Lookups::Answer& answer)>;

  // It serves one share. Shares then follow the filters' hash, so each needs only a part of a large filter, which has
  // the same bits as the whole would.
  FilterChain(const Runtime& runtime, Shares& shares, KeyType type, size_t filters, const State& state,
              Grouping& grouping);

  // These leave `keys` with no hashes.
  void add(FilterKeys& keys, FilterShape shape);
  void add(FilterKeys& keys, FuseShape shape);
  void add_large(Large filter);

  void take(unsigned worker, const KeyBatch& batch) override;
  bool wants_pause() const override { return (waiting_ ? waiting_->grouping() : grouping_).wants_pause(); }
  void pause() override { (waiting_ ? waiting_->grouping() : grouping_).pause(); }

  // After the scan, sends the keys that wait through the large filters.
  void finish();
  // After that: the filter with the highest rate, which is all that a key must pass if only one operand lacks it.
  const Filter& weakest() const { return weakest_; }

 private:
  void add_resident(FilterKeys& keys, const FilterShape& shape);
  void add_in_shards(FilterKeys& keys, const FilterShape& whole);
  void note(const Filter& filter);
  template <typename Key>
  void sift(unsigned worker, Rows<Key> rows);
  RowSink& next() { return waiting_ ? static_cast<RowSink&>(*waiting_) : grouping_; }
  void open_lookups();

  const Runtime runtime_;
  Shares& shares_;
  const KeyType type_;
  const uint64_t memory_each_;
  const State state_;
  Grouping& grouping_;
  std::vector<FilterTest> resident_;
  std::vector<Large> large_;
  std::unique_ptr<Lookups> waiting_;  // for the next large filter
  Filter weakest_;
};

}  // namespace hashcut
