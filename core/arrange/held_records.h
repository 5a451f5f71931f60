// The first or last record of each key, from input that can be read only once. A copy of it would grow with the input.
// Here the records wait in the sorter instead, while a Grouping finds the positions that win. Whenever they have grown
// enough, the scan pauses, and those that have lost by then are dropped.
#pragma once

#include "core/arrange/arrangement.h"
#include "core/arrange/position_set.h"
#include "core/group/grouping.h"
#include "core/sort/sorter.h"

namespace hashcut {

// Needs::hashed_lanes must be one more than the keys take. Records with no key are kept.
class HeldRecords : public OrderedConsumer {
 public:
  HeldRecords(const Runtime& runtime, KeyType type, Position kept);

  void begin_chunk(unsigned worker, uint64_t from, uint64_t to) override;
  bool take_early(unsigned worker, const KeyBatch& batch) override { return take(worker, batch), true; }
  void take(unsigned worker, const KeyBatch& batch) override;
  void end_chunk(unsigned /*worker*/) override {}
  bool wants_pause() const override { return held_bytes_ >= next_review_ || keys_->wants_pause(); }
  void pause() override;

  // In input order.
  void print(Emitter& emitter);

 private:
  struct Worker {
    uint64_t next_position = 0;
    Buffer memory;
    KeyTable<Bytes> seen;  // the first keys that this worker has met
    bool is_full = false;
  };

  void drop_repeats(Worker& worker, const Rows<Bytes>& keys, uint8_t* are_new) const;
  void drop_losers();
  void drain(PositionSet& winners, const SerialTake& take);

  const Runtime runtime_;
  const KeyType type_;
  const Query query_;
  const uint64_t seed_;
  std::unique_ptr<Grouping> keys_;
  std::unique_ptr<Sorter<ByteItems>> held_;
  PerWorker<Worker> workers_;
  uint64_t end_position_ = 0, next_review_;
  std::atomic<uint64_t> held_bytes_ = 0, held_keys_ = 0;
};

}  // namespace hashcut
