#include "core/probe/key_set.h"

#include <stdexcept>

#include "core/sets/key_hash.h"
#include "core/spill/bucket_reader.h"

namespace hashcut {
namespace {

template <typename Key>
uint64_t table_memory(HashCutter<Key>& lane) {
  const uint64_t memory =
      KeyTable<Key>::memory_for(lane.buckets().entries(), lane.buckets().bytes(), lane.format().state);
  return memory <= KeyTable<Key>::most_memory ? memory : UINT64_MAX / 8;
}

}  // namespace

uint64_t KeySet::memory_for(Grouping& keys) {
  uint64_t memory = 0;
  keys.cutters().for_each_lane([&](auto& lane) { memory += table_memory(lane); });
  return memory;
}

KeySet::KeySet(const Runtime& runtime, Grouping& keys)
    : seed_(random_seed()), state_(keys.cutters().texts.format().state) {
  keys.cutters().for_each_lane([&](auto& lane) { fill(runtime, lane); });
}

template <typename Key>
void KeySet::fill(const Runtime& runtime, HashCutter<Key>& lane) {
  Buckets& buckets = lane.buckets();
  Table<Key>& table = tables_.lane<Key>();
  table.memory = Buffer(table_memory(lane), Buffer::Pages::huge);
  table.keys.reset({table.memory.data(), table.memory.size()}, buckets.entries(), buckets.bytes(), state_);
  const std::function<void(const Rows<Key>&)> take = [&](const Rows<Key>& rows) {
    uint64_t hashes[batch_capacity];
    uint16_t left_out[batch_capacity];
    hash_keys(rows, seed_, hashes);
    if (table.keys.merge(rows, hashes, left_out) > 0) throw std::logic_error("a table is smaller than it was made");
  };
  BucketReader reader(runtime);
  for (size_t i = 0; i < buckets.size(); ++i) {
    reader.drain(buckets[i], [&](std::string_view bytes) { lane.read(i, bytes, take); });
  }
}

template <typename Key>
void KeySet::find(const Rows<Key>& rows, uint64_t* ids) {
  if (tables_.lane<Key>().keys.size() == 0) return static_cast<void>(std::fill_n(ids, rows.size, unlisted));
  uint64_t hashes[batch_capacity];
  uint64_t* states[batch_capacity];
  hash_keys(rows, seed_, hashes);
  tables_.lane<Key>().keys.find(rows, hashes, states);
  for (size_t i = 0; i < rows.size; ++i) ids[i] = states[i] != nullptr ? 0 : unlisted;
  for (size_t i = 0; state_.has_position() && i < rows.size; ++i) {
    const uint64_t* const choices[] = {&unlisted, states[i]};  // a branch here would be mispredicted
    ids[i] = *choices[states[i] != nullptr];
  }
}

template void KeySet::find(const Rows<Number>&, uint64_t*);
template void KeySet::find(const Rows<WideNumber>&, uint64_t*);
template void KeySet::find(const Rows<Bytes>&, uint64_t*);

}  // namespace hashcut
