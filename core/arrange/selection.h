// Which records have a key that is in a set of any size. A set that fits in memory becomes a table that the records
// stream past. A larger one is joined with the keys of the records, bucket by bucket, which gives their positions.
#pragma once

#include <deque>

#include "core/arrange/position_set.h"
#include "core/group/shares.h"
#include "core/keys/domain.h"
#include "core/probe/key_set.h"
#include "core/scan/scanner.h"

namespace hashcut {

// Calls `visit(lane, round)` with `step` of each name, then with `step` of that, and so on while any is not empty.
template <typename Step, typename Visit>
void for_each_round(Lane<Bytes> names, Step step, Visit visit) {
  RowBuffer<Bytes> room;
  uint16_t records[batch_capacity];
  for (uint64_t round = 0; names.size > 0; ++round) {
    visit(names, round);
    size_t size = 0;
    for (size_t i = 0; i < names.size; ++i) {
      room.keys[size] = step(names.keys[i]);
      if (names.positions != nullptr) room.positions[size] = names.positions[i];
      records[size] = names.records[i];
      size += !room.keys[size].empty();
    }
    names = {{room.keys, {.size = size, .positions = names.positions != nullptr ? room.positions : nullptr}}, records};
  }
}

// What a key matches: itself, or in a list of domains also each name that it lies under.
enum class Matching { exact, parent_domains };

// Calls `visit(lane, round)` with the keys to look up for a batch. A later round is a worse match. Domains with fewer
// bytes than `shortest` are left out.
template <typename Visit>
void for_each_lookup(const KeyBatch& batch, Matching matching, Visit visit, size_t shortest = 0) {
  const auto step = [=](Bytes name) {
    const Bytes parent = parent_domain(name);
    return Bytes(parent.data(), parent.size() >= shortest ? parent.size() : 0);
  };
  if (matching == Matching::parent_domains) return for_each_round(batch.texts, step, visit);
  batch.for_each_lane([&](const auto& lane) {
    if (lane.size > 0) visit(lane, 0);
  });
}

// Gives each record of the lane that is `unlisted` so far the id that was found for its key.
template <typename Key>
void fill_in(const Lane<Key>& lane, const uint64_t* found, uint64_t* ids) {
  for (size_t i = 0; i < lane.size; ++i) {
    uint64_t& id = ids[lane.records[i]];
    id &= found[i] | -uint64_t{id != unlisted};
  }
}

class Selection {
 public:
  // With `keeps_ids`, the positions of the set's keys are their ids.
  Selection(const Runtime& runtime, KeyType type, Matching matching = Matching::exact, bool keeps_ids = false);

  // Takes the set, and must be finished.
  Grouping& keys() { return *keys_; }
  bool fits(uint64_t memory) { return KeySet::memory_for(*keys_) <= memory; }
  // Returns how much of `memory` it goes on using. Unless the set fits, this reads the inputs once or twice, so
  // Needs::copies_pipes must be set.
  uint64_t settle(std::span<Scanner* const> inputs, uint64_t memory);

  // Instead of `settle`, for a set that outgrows temporary space: joins one share of it with the input. `read_set`
  // gives the set's keys to a consumer once more. `close` follows the last share.
  void join_share(Shares& shares, const Shares::Scan& read_set, Scanner& input, uint64_t memory);
  void close() { positions_[0].close(); }
  // A step of that: reducing `keys` will give the positions of the records that have one of them.
  void look_up_share(Grouping& keys, Shares& shares, Scanner& input, uint64_t memory) const;

  // A record is selected if it is among the positions, which are null for a set in memory, or if it has an id.
  PositionSet* positions(size_t input) { return positions_.empty() ? nullptr : &positions_[input]; }
  // Sets the id of each record that has none yet, and that has a match in memory.
  void find(const KeyBatch& batch, uint64_t* ids);
  // As a RecordTest.
  void test(const KeyBatch& batch, uint8_t* answers);
  // Frees its memory.
  void clear() { keys_.reset(), table_.reset(), positions_.clear(); }

 private:
  std::unique_ptr<Grouping> make_grouping(bool keeps_ids) const;
  bool may_shrink(std::span<Scanner* const> inputs);
  void drop_unused_keys(std::span<Scanner* const> inputs, uint64_t memory);
  void find_positions(std::span<Scanner* const> inputs, uint64_t memory);
  void look_up(std::span<Scanner* const> inputs, uint64_t memory);
  void through_sieve(Grouping& keys, uint64_t memory, const std::function<void(ScanConsumer&)>& scan) const;

  const Runtime runtime_;
  const KeyType type_;
  const Matching matching_;
  std::unique_ptr<Grouping> keys_;
  std::optional<KeySet> table_;
  std::deque<PositionSet> positions_;
};

}  // namespace hashcut
