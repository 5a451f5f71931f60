// A look at the start of an operand, to choose how to read the whole. It decides only how fast the answer comes.
#pragma once

#include <mutex>

#include "core/scan/scanner.h"
#include "core/sets/key_table.h"
#include "core/spill/runtime.h"

namespace hashcut {

class Glance : private ScanConsumer {
 public:
  // Reads a little. The files must be regular, and no page may be in use yet. It borrows up to a third of the pool.
  Glance(const Runtime& runtime, Scanner& scanner);

  // For the whole operand, if the rest is like its start. Repeats that are far apart count as distinct.
  uint64_t distinct_keys() const { return static_cast<uint64_t>(scale_ * static_cast<double>(new_keys_)); }
  uint64_t key_bytes() const { return static_cast<uint64_t>(scale_ * static_cast<double>(new_key_bytes_)); }

  // Calls `visit(rows)` for those of the first keys that came at least so often.
  template <typename Visit>
  void for_each(Visit visit, uint64_t least_count) const {
    tables_.for_each_lane([&](const auto& table) {
      if (table.is_ready) table.keys.for_each(visit, {least_count});
    });
  }
  // Whether it has met nearly all keys already, as few rows had one that came only once.
  bool has_seen_most_keys() const;
  // Whether most of the first text keys of both are the same.
  bool starts_like(const Glance& other) const;

 private:
  template <typename Key>
  struct Table {
    KeyTable<Key> keys;
    bool is_ready = false;
  };
  struct Enough {};

  void take(unsigned worker, const KeyBatch& batch) override;
  bool wants_pause() const override;
  void pause() override { throw Enough{}; }
  template <typename Key>
  void count(Rows<Key> rows);

  const Monitor& monitor_;
  const uint64_t stored_bytes_;
  const uint64_t seed_;
  const PoolLoan loan_;
  std::span<char> free_memory_;
  std::mutex mutex_;
  PerLane<Table> tables_;
  std::atomic<uint64_t> rows_ = 0;
  uint64_t new_keys_ = 0, new_key_bytes_ = 0;
  double scale_ = 1;
};

}  // namespace hashcut
