// The lists of one kind of `filter`, as one set of keys and ranges. Read each, settle them, and then test records.
#pragma once

#include <mutex>

#include "core/arrange/selection.h"
#include "core/probe/network_list.h"

namespace hashcut {

// The id of an entry tells where its record stands among all the lists, and how long it is.
struct EntryId {
  static constexpr unsigned size_bits = 20;
  static constexpr size_t too_long = (size_t{1} << size_bits) - 1;

  static uint64_t of(uint64_t position, size_t size) { return position << size_bits | std::min(size, too_long); }
};

// Calls `visit(lane, round)` with the keys of a batch of a list. A line of domains has one for each round.
template <typename Visit>
void for_each_listed(const KeyBatch& batch, Matching matching, Visit visit) {
  if (matching == Matching::exact) return for_each_lookup(batch, matching, visit);
  const auto next_names = [](Bytes names) { return names.substr(std::min(names.find(' '), names.size() - 1) + 1); };
  for_each_round(batch.texts, next_names, [&](Lane<Bytes> lane, uint64_t round) {
    RowBuffer<Bytes> room;
    std::transform(lane.keys, lane.keys + lane.size, room.keys,
                   [](Bytes names) { return names.substr(0, names.find(' ')); });
    lane.keys = room.keys;
    visit(lane, round);
  });
}

inline Matching matching_for(const KeyOptions& keys) {
  return keys.domain ? Matching::parent_domains : Matching::exact;
}

class Lists : private ScanConsumer {
 public:
  struct Keeps {
    bool entries = false;      // a match is then known by its EntryId, and the lists may have to be read twice
    bool only_ranges = false;  // the keys are read again for each share; see join_share
  };

  // `memory` is what all that stays in memory may take; these take their share off it. `lists` must outlive them.
  Lists(const Runtime& runtime, const KeyOptions& keys, std::span<Scanner* const> lists, uint64_t& memory, Keeps keeps);

  // When all lists have been read. This may read the input; see Selection::settle.
  void settle(Scanner& input, uint64_t& memory);

  // Instead, for each share of the keys; then `close`.
  void join_share(Shares& shares, Scanner& input, uint64_t memory);
  void close() { keys_.close(); }
  PositionSet* positions() { return keys_.positions(0); }
  // For a scan that follows those positions. The ids are of use only if the entries are in memory.
  void find(unsigned worker, const KeyBatch& batch, uint64_t* ids);

  // After `settle`, with `keeps_entries`. If they are not, only the ranges are, and a MatchJoin does the rest.
  bool has_entries_in_memory() const { return !has_overflowed_; }
  Bytes entry(uint64_t id) const { return {entries_.data() + (id >> EntryId::size_bits), id & EntryId::too_long}; }
  const NetworkList& ranges() const { return ranges_; }
  // That of the first list that has one, with its title rows.
  const std::string& header() const { return header_; }

  // Says what a list seems to hold, if its lines are keys only by mistake; else empty.
  const std::string& hint() const { return hint_; }

 private:
  void read(Scanner& list);
  void take(unsigned worker, const KeyBatch& batch) override;
  bool wants_pause() const override { return grouping_.wants_pause(); }
  void pause() override { grouping_.pause(); }
  uint64_t id_of(const KeyBatch& batch, size_t record) const;
  void keep_entries(const KeyBatch& batch);
  void look_for_mistakes(std::span<const Bytes> keys);

  const Runtime runtime_;
  const std::span<Scanner* const> lists_;
  const Matching matching_;
  const bool keeps_entries_;
  Selection keys_;
  Grouping& grouping_;  // until they are settled
  Buffer entries_;      // each at its position
  std::atomic<bool> has_overflowed_ = false;
  uint64_t first_position_ = 0;  // of the list that is being read
  std::mutex mutex_;
  NetworkList ranges_;
  std::string header_, hint_;
  std::atomic<uint64_t> batches_ = 0;
  std::atomic<const char*> mistake_ = nullptr;
};

}  // namespace hashcut
