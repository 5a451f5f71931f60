#include <hashcut/group/hash_cutter.h>

#include <hashcut/base/workers.h>
#include <hashcut/sets/key_hash.h>

#include <bit>
#include <type_traits>

namespace hashcut {

// A Number is so cheap to write that the table must save more of them.
template <typename Key>
HashCutter<Key>::Worker::Worker(Buckets& buckets, unsigned index)
    : writer(buckets, index), policy(std::is_same_v<Key, Number> ? 0.35 : 0.3) {}

template <typename Key>
HashCutter<Key>::HashCutter(const Runtime& runtime, EntryFormat format, uint64_t seed, bool combines)
    : plan_(runtime.plan),
      format_(format),
      seed_(seed),
      combines_(combines),
      bits_(static_cast<unsigned>(std::countr_zero(plan_.fan_out))),
      buckets_(runtime.pages, plan_.fan_out),
      workers_(plan_.threads) {}

template <typename Key>
void HashCutter<Key>::add(unsigned index, Entries<Key> entries) {
  if (entries.size == 0) return;
  if (!format_.counts) entries.counts = nullptr;
  Worker& worker = workers_.get(index, buckets_, index);
  uint64_t hashes[batch_capacity];
  hash_keys(entries, seed_, hashes);
  if (!combines_ || worker.policy.passes_by(entries.size)) {
    return write_entries(worker.writer, format_, entries, hashes, bits_);
  }

  if (!worker.table_is_ready) prepare_table(worker, entries);
  uint16_t left_out[batch_capacity];
  const size_t count = worker.table.merge(entries, hashes, format_.counts, left_out);
  if (count > 0) buckets_.store().expect_many_pages();
  write_entries(worker.writer, format_, entries, hashes, bits_, {left_out, count});
  if (worker.policy.should_empty(entries.size, count, worker.table.size())) empty_table(worker);
}

template <typename Key>
void HashCutter<Key>::prepare_table(Worker& worker, const Entries<Key>& like) const {
  if (worker.memory.size() == 0) worker.memory = Buffer(plan_.front_table, Buffer::Pages::huge);
  uint64_t key_bytes = 0;
  if constexpr (std::is_same_v<Key, Bytes>) {
    for (size_t i = 0; i < like.size; ++i) key_bytes += std::min<size_t>(like.keys[i].size(), 256);
  }
  // More keys than fit, so that all the memory is used.
  const uint64_t keys = worker.memory.size();
  worker.table.reset({worker.memory.data(), worker.memory.size()}, keys, key_bytes / like.size * keys,
                     format_.positions());
  worker.table_is_ready = true;
}

template <typename Key>
void HashCutter<Key>::empty_table(Worker& worker) const {
  if (!std::exchange(worker.table_is_ready, false)) return;
  worker.table.for_each(0, UINT64_MAX, [&](const Entries<Key>& entries) {
    uint64_t hashes[batch_capacity];
    hash_keys(entries, seed_, hashes);
    write_entries(worker.writer, format_, entries, hashes, bits_);
  });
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
