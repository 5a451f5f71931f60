// A limit for each group of rows, which are those whose keys have the same leading parts.
#pragma once

#include <string>
#include <unordered_map>

#include "core/base/row_sink.h"
#include "core/keys/key_bytes.h"
#include "core/keys/tuple_key.h"
#include "core/sort/best_so_far.h"

namespace hashcut {

// One worker's BestSoFar for as many groups as its memory holds. All rows of the others are admitted.
class BestOfEachGroup {
 public:
  BestOfEachGroup(uint64_t limit, size_t memory) : limit_(limit), memory_(memory) {}

  bool admits(Int128 measure, Bytes key, size_t leading_size) {
    constexpr size_t entry_overhead = 160;
    group_.assign(key.data(), leading_size);
    auto best = groups_.find(group_);
    if (best == groups_.end()) {
      const uint64_t needed = BestSoFar::memory_for(limit_) + leading_size + entry_overhead;
      if (needed > memory_) return true;
      memory_ -= needed;
      best = groups_.try_emplace(group_, limit_, needed).first;
    }
    return best->second.admits(measure, key.substr(leading_size));
  }

 private:
  const uint64_t limit_;
  size_t memory_;
  std::string group_;
  std::unordered_map<std::string, BestSoFar> groups_;
};

// Passes on the first rows of each group. A group may go on in another worker's rows, so none are taken early.
class FirstOfEachGroup : public RowSink {
 public:
  FirstOfEachGroup(const KeyShape& shape, uint64_t limit, RowSink& next) : shape_(shape), limit_(limit), next_(next) {}

  void take(unsigned worker, const AnyRows& any_rows) override {
    const auto& rows = std::get<Rows<Bytes>>(any_rows);
    uint8_t is_first[batch_capacity];
    for (size_t i = 0; i < rows.size; ++i) {
      if (group_.empty() || !rows.keys[i].starts_with(group_)) {
        group_ = rows.keys[i].substr(0, shape_.leading_size(rows.keys[i]));
        seen_ = 0;
      }
      is_first[i] = seen_++ < limit_;
    }
    RowBuffer<Bytes> room;
    next_.take(worker, room.pick(rows, is_first, true));
  }
  bool take_early(unsigned /*worker*/, const AnyRows& /*rows*/) override { return false; }
  void end_turn(unsigned worker) override { next_.end_turn(worker); }

 private:
  const KeyShape& shape_;
  const uint64_t limit_;
  RowSink& next_;
  std::string group_;
  uint64_t seen_ = 0;
};

}  // namespace hashcut
