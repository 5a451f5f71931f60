#include "core/probe/key_set.h"

#include <stdexcept>

#include "core/sets/key_hash.h"
#include "core/spill/bucket_reader.h"

namespace hashcut {

template <typename Key>
uint64_t KeySet<Key>::memory_for(HashCutter<Key>& lane) {
  const uint64_t memory = KeyTable<Key>::memory_for(lane.buckets().entries(), lane.buckets().bytes(), false);
  return memory <= KeyTable<Key>::most_memory ? memory : UINT64_MAX / 4;
}

template <typename Key>
KeySet<Key>::KeySet(const Runtime& runtime, HashCutter<Key>& lane)
    : seed_(random_seed()), memory_(memory_for(lane), Buffer::Pages::huge) {
  Buckets& buckets = lane.buckets();
  table_.reset({memory_.data(), memory_.size()}, buckets.entries(), buckets.bytes(), false);
  const std::function<void(const Entries<Key>&)> take = [&](const Entries<Key>& stored) {
    EntryBuffer<Key> room;
    const Entries<Key> entries = lane.restore(stored, room.keys);
    uint64_t hashes[batch_capacity];
    uint16_t left_out[batch_capacity];
    hash_keys(entries, seed_, hashes);
    if (table_.merge(entries, hashes, 0, left_out) > 0) throw std::logic_error("a table is smaller than it was made");
  };
  BucketReader reader(runtime);
  for (size_t i = 0; i < buckets.size(); ++i) {
    reader.drain(buckets[i], [&](std::string_view bytes) { read_entries(bytes, lane.format(i), take); });
  }
}

template <typename Key>
void KeySet<Key>::contains(const Entries<Key>& entries, uint8_t* answers) const {
  uint64_t hashes[batch_capacity];
  uint64_t* counts[batch_capacity];
  hash_keys(entries, seed_, hashes);
  table_.find(entries, hashes, counts);
  for (size_t i = 0; i < entries.size; ++i) answers[i] = counts[i] != nullptr;
}

template class KeySet<Number>;
template class KeySet<Bytes>;

}  // namespace hashcut
