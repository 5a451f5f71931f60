#include "core/group/hash_cutter.h"

#include <bit>

#include "core/base/workers.h"
#include "core/sets/key_hash.h"

namespace hashcut {

// The cache costs less than a table, so it pays at a lower hit rate.
template <typename Key>
HashCutter<Key>::Worker::Worker(Buckets& buckets, unsigned index)
    : writer(buckets, index), policy(numbers ? 0.2 : 0.3) {}

template <typename Key>
HashCutter<Key>::HashCutter(const Runtime& runtime, EntryFormat format, uint64_t seed, bool combines)
    : plan_(runtime.plan),
      format_(format),
      seed_(seed),
      scramble_(seed),
      combines_(combines),
      bits_(static_cast<unsigned>(std::countr_zero(plan_.fan_out))),
      buckets_(runtime.pages, plan_.fan_out),
      workers_(plan_.threads) {
  format_.number_bits = scramble_.bits() - bits_;
}

template <typename Key>
EntryFormat HashCutter<Key>::format(size_t bucket) const {
  EntryFormat format = format_;
  format.number_prefix = uint64_t{bucket} << format.number_bits;
  return format;
}

template <typename Key>
Entries<Key> HashCutter<Key>::restore(const Entries<Key>& entries, [[maybe_unused]] Key* room) const {
  if constexpr (numbers) return scramble_.undo(entries, room);
  return entries;
}

template <typename Key>
void HashCutter<Key>::add(unsigned index, Entries<Key> entries) {
  if (entries.size == 0) return;
  if (!format_.counts) entries.counts = nullptr;
  Number scrambled[batch_capacity];
  if constexpr (numbers) entries = scramble_.apply(entries, scrambled);
  Worker& worker = workers_.get(index, buckets_, index);
  if (!combines_ || worker.policy.passes_by(entries.size)) return write(worker, entries);

  if (!worker.table_is_ready) prepare_table(worker, entries);
  const size_t left_out = merge_or_write(worker, entries);
  bool is_full = left_out > 0;
  if constexpr (numbers) is_full = worker.table.is_full();
  if (is_full) buckets_.store().expect_many_pages();
  if (worker.policy.should_empty(entries.size, left_out, worker.table.size(), is_full)) empty_table(worker);
}

template <typename Key>
void HashCutter<Key>::write(Worker& worker, const Entries<Key>& entries) const {
  uint64_t hashes[batch_capacity];
  if constexpr (numbers) {
    if (entries.counts == nullptr && !format_.positions()) {
      return worker.writer.put_low_bits({entries.keys, entries.size}, format_.number_bits, format_.number_width());
    }
    for (size_t i = 0; i < entries.size; ++i) hashes[i] = entries.keys[i] << (64 - scramble_.bits());
  } else {
    hash_keys(entries, seed_, hashes);
  }
  write_entries(worker.writer, format_, entries, hashes, bits_);
}

// Returns how many entries the table has left out.
template <typename Key>
size_t HashCutter<Key>::merge_or_write(Worker& worker, const Entries<Key>& entries) const {
  if constexpr (numbers) {
    EntryBuffer<Number> room;
    const Entries<Number> left_out = worker.table.merge(entries, room);
    write(worker, left_out);
    return left_out.size;
  } else {
    uint64_t hashes[batch_capacity];
    uint16_t left_out[batch_capacity];
    hash_keys(entries, seed_, hashes);
    const size_t count = worker.table.merge(entries, hashes, format_.counts, left_out);
    write_entries(worker.writer, format_, entries, hashes, bits_, {left_out, count});
    return count;
  }
}

template <typename Key>
void HashCutter<Key>::prepare_table(Worker& worker, [[maybe_unused]] const Entries<Key>& like) const {
  if (worker.memory.size() == 0) worker.memory = Buffer(plan_.front_table, Buffer::Pages::huge);
  const std::span memory(worker.memory.data(), worker.memory.size());
  if constexpr (numbers) {
    worker.table.reset(memory, scramble_.bits(), format_.positions());
  } else {
    uint64_t key_bytes = 0;
    for (size_t i = 0; i < like.size; ++i) key_bytes += std::min<size_t>(like.keys[i].size(), 256);
    // More keys than fit, so that all the memory is used.
    const uint64_t keys = memory.size();
    worker.table.reset(memory, keys, key_bytes / like.size * keys, format_.positions());
  }
  worker.table_is_ready = true;
}

template <typename Key>
void HashCutter<Key>::empty_table(Worker& worker) const {
  if (!std::exchange(worker.table_is_ready, false)) return;
  worker.table.for_each([&](const Entries<Key>& entries) { write(worker, entries); });
}

template <typename Key>
void HashCutter<Key>::close() {
  run_workers(plan_.threads, [&](unsigned index) {
    Worker* worker = workers_.find(index);
    if (worker == nullptr) return;
    empty_table(*worker);
    worker->writer.close();
  });
  workers_.clear();
}

template class HashCutter<Number>;
template class HashCutter<Bytes>;

}  // namespace hashcut
