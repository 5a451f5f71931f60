#include "core/group/hash_cutter.h"

#include <bit>

#include "core/base/workers.h"
#include "core/sets/key_hash.h"

namespace hashcut {
namespace {

template <typename Key>
unsigned key_bits(const Query& query, uint64_t seed) {
  if (std::is_same_v<Key, WideNumber>) return query.wide_bits;
  return seed == filter_seed ? 64 : static_cast<unsigned>(std::bit_width(number_space - 1));
}

// The same as write_rows, for scrambled keys with no state.
void write_bare_keys(BucketWriter& writer, RowFormat format, std::span<const Number> keys) {
  writer.put_low_bits(keys, format.key_bits, format.key_width());
}

void write_bare_keys(BucketWriter& writer, RowFormat format, std::span<const WideNumber> keys) {
  const size_t width = format.key_width();
  const auto put_each = [&](auto mask, auto bucket_of) {
    for (const WideNumber key : keys) {
      writer.put(bucket_of(static_cast<uint64_t>(key >> 64), static_cast<uint64_t>(key)), width,
                 [=](char* to) { return store(to, static_cast<decltype(mask)>(key) & mask), to + width; });
    }
  };
  // Shifts of single words are much cheaper.
  const unsigned bits = format.key_bits;
  if (bits < 64)
    return put_each(low_bits(bits), [=](uint64_t high, uint64_t low) { return high << (64 - bits) | low >> bits; });
  put_each(low_bits<WideNumber>(bits), [=](uint64_t high, uint64_t /*low*/) { return high >> (bits - 64); });
}

}  // namespace

// The cache costs less than a table, so it pays at a lower hit rate.
template <typename Key>
HashCutter<Key>::Worker::Worker(Buckets& buckets, unsigned index)
    : writer(buckets, index), policy(is_fixed_width<Key> ? 0.2 : 0.3) {}

template <typename Key>
HashCutter<Key>::HashCutter(const Runtime& runtime, const Query& query, uint64_t seed, Repeats repeats)
    : plan_(runtime.plan),
      seed_(seed),
      scramble_(seed, key_bits<Key>(query, seed)),
      repeats_(repeats),
      bucket_bits_(static_cast<unsigned>(std::countr_zero(plan_.fan_out))),
      format_{query.state, scramble_.bits() - bucket_bits_},
      buckets_(runtime.pages, plan_.fan_out),
      workers_(plan_.threads) {}

template <typename Key>
void HashCutter<Key>::add(unsigned index, Rows<Key> rows) {
  if (rows.size == 0) return;
  if (!format_.state.count) rows.counts = nullptr;
  RowBuffer<Key> scrambled;
  if constexpr (is_fixed_width<Key>) rows = scramble_.apply(rows, scrambled.keys);
  Worker& worker = workers_.get(index, buckets_, index);
  if (repeats_ == Repeats::kept_apart || worker.policy.passes_by(rows.size)) return write(worker, rows);

  if (!worker.table_is_ready) prepare_table(worker, rows);
  const size_t left_out = merge_or_write(worker, rows);
  bool is_full = left_out > 0;
  if constexpr (is_fixed_width<Key>) is_full = worker.table.is_full();
  if (is_full) buckets_.store().expect_many_pages();
  if (worker.policy.should_empty(rows.size, left_out, worker.table.size(), is_full)) empty_table(worker);
}

template <typename Key>
void HashCutter<Key>::write(Worker& worker, const Rows<Key>& rows) const {
  uint64_t hashes[batch_capacity];
  if constexpr (is_fixed_width<Key>) {
    if (format_.state.words() == (format_.state.count && rows.counts == nullptr ? 1 : 0)) {
      return write_bare_keys(worker.writer, format_, std::span(rows.keys, rows.size));
    }
    for (size_t i = 0; i < rows.size; ++i)
      hashes[i] = static_cast<uint64_t>(rows.keys[i] >> format_.key_bits) << (64 - bucket_bits_);
  } else {
    hash_keys(rows, seed_, hashes);
  }
  write_rows(worker.writer, format_, rows, hashes, bucket_bits_);
}

// Returns how many rows the table has left out.
template <typename Key>
size_t HashCutter<Key>::merge_or_write(Worker& worker, const Rows<Key>& rows) const {
  if constexpr (is_fixed_width<Key>) {
    RowBuffer<Key> room;
    const Rows<Key> left_out = worker.table.merge(rows, room);
    write(worker, left_out);
    return left_out.size;
  } else {
    uint64_t hashes[batch_capacity];
    uint16_t left_out[batch_capacity];
    hash_keys(rows, seed_, hashes);
    const size_t count = worker.table.merge(rows, hashes, left_out);
    write_rows(worker.writer, format_, rows, hashes, bucket_bits_, {left_out, count});
    return count;
  }
}

template <typename Key>
void HashCutter<Key>::prepare_table(Worker& worker, [[maybe_unused]] const Rows<Key>& like) const {
  if (worker.memory.size() == 0) worker.memory = Buffer(plan_.front_table, Buffer::Pages::huge);
  const std::span memory(worker.memory.data(), worker.memory.size());
  if constexpr (is_fixed_width<Key>) {
    worker.table.reset(memory, scramble_.bits(), format_.state);
  } else {
    uint64_t key_bytes = 0;
    for (size_t i = 0; i < like.size; ++i) key_bytes += std::min<size_t>(like.keys[i].size(), 256);
    // More keys than fit, so that all the memory is used.
    const uint64_t keys = memory.size();
    worker.table.reset(memory, keys, key_bytes / like.size * keys, format_.state);
  }
  worker.table_is_ready = true;
}

template <typename Key>
void HashCutter<Key>::empty_table(Worker& worker) const {
  if (!std::exchange(worker.table_is_ready, false)) return;
  worker.table.for_each([&](const Rows<Key>& rows) { write(worker, rows); });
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

template <typename Key>
void HashCutter<Key>::read(size_t bucket, std::string_view bytes,
                           const std::function<void(const Rows<Key>&)>& visit) const {
  RowBuffer<Key> room;
  read_rows<Key>(bytes, format_, [&](const Rows<Key>& stored) { visit(restore(bucket, stored, room.keys)); });
}

template class HashCutter<Number>;
template class HashCutter<WideNumber>;
template class HashCutter<Bytes>;

}  // namespace hashcut
