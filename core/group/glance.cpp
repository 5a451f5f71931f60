#include "core/group/glance.h"

#include <algorithm>

#include "core/sets/key_hash.h"

namespace hashcut {
namespace {

constexpr uint64_t most_rows = 128 * 1024;
constexpr uint64_t most_memory = 2 * mebibyte;
constexpr uint64_t least_table = 16 * kibibyte;

}  // namespace

Glance::Glance(const Runtime& runtime, Scanner& scanner)
    : monitor_(runtime.monitor),
      stored_bytes_(scanner.files().stored_bytes()),
      seed_(random_seed()),
      loan_(runtime.pages, std::min(most_memory, runtime.plan.pool_bytes() / 3), 0),
      free_memory_(loan_.memory()) {
  try {
    scanner.scan(runtime.plan, runtime.monitor, {}, *this);
  } catch (const Enough&) {
    scale_ = static_cast<double>(stored_bytes_) / static_cast<double>(std::max<uint64_t>(monitor_.done(), 1));
  }
}

bool Glance::starts_like(const Glance& other) const {
  const Table<Bytes>&own = tables_.texts, &others = other.tables_.texts;
  if (!own.is_ready || !others.is_ready) return false;
  size_t shared = 0;
  others.keys.for_each([&](const Rows<Bytes>& rows) {
    uint64_t hashes[batch_capacity];
    uint64_t* states[batch_capacity];
    hash_keys(rows, seed_, hashes);
    own.keys.find(rows, hashes, states);
    shared += rows.size - static_cast<size_t>(std::count(states, states + rows.size, nullptr));
  });
  return 3 * shared > 2 * std::min(own.keys.size(), others.keys.size());
}

bool Glance::has_seen_most_keys() const {
  uint64_t singles = new_keys_;
  for_each([&](const Columns& repeated) { singles -= repeated.size; }, 2);
  return 100 * singles < rows_;
}

bool Glance::wants_pause() const { return rows_ >= most_rows || monitor_.done() > stored_bytes_ / 64; }

void Glance::take(unsigned /*worker*/, const KeyBatch& batch) {
  const std::lock_guard lock(mutex_);
  batch.for_each_lane([&]<typename Key>(const Rows<Key>& lane) { count(Rows<Key>(lane.keys, {lane.size})); });
}

template <typename Key>
void Glance::count(Rows<Key> rows) {
  if (rows.size == 0) return;
  uint64_t bytes = rows.size * sizeof(Key);
  if constexpr (!is_fixed_width<Key>) {
    bytes = rows.size;
    for (size_t i = 0; i < rows.size; ++i) bytes += rows.keys[i].size();
  }
  Table<Key>& table = tables_.lane<Key>();
  if (!table.is_ready && free_memory_.size() >= least_table) {
    // Most inputs have one lane, so the first takes most.
    const size_t size = free_memory_.size() * 3 / 4 / key_padding * key_padding;
    table.keys.reset(free_memory_.first(size - key_padding), size, std::min<uint64_t>(bytes / rows.size, 256) * size,
                     {.count = true});
    free_memory_ = free_memory_.subspan(size);
    table.is_ready = true;
  }
  uint64_t new_keys = rows.size;
  if (table.is_ready) {
    uint64_t hashes[batch_capacity];
    uint16_t left_out[batch_capacity];
    hash_keys(rows, seed_, hashes);
    const size_t size_before = table.keys.size();
    new_keys = table.keys.merge(rows, hashes, left_out);
    new_keys += table.keys.size() - size_before;
  }
  rows_ += rows.size;
  new_keys_ += new_keys;
  new_key_bytes_ += bytes * new_keys / rows.size;
}

}  // namespace hashcut
