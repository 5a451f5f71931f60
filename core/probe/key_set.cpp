#include "core/probe/key_set.h"

#include <stdexcept>

#include "core/sets/key_hash.h"
#include "core/spill/bucket_reader.h"

namespace hashcut {
namespace {

constexpr uint64_t least_screened_keys = 100'000;

uint64_t screen_words(uint64_t keys) { return keys < least_screened_keys ? 0 : keys / 8; }
uint64_t& word_of(std::span<uint64_t> screen, uint64_t hash) { return screen[(hash >> 32) * screen.size() >> 32]; }
uint64_t bits_of(uint64_t hash) {
  return uint64_t{1} << (hash & 63) | uint64_t{1} << (hash >> 6 & 63) | uint64_t{1} << (hash >> 12 & 63);
}

template <typename Key>
uint64_t table_memory(HashCutter<Key>& lane) {
  const uint64_t memory =
      KeyTable<Key>::memory_for(lane.buckets().entries(), lane.buckets().bytes(), lane.format().state);
  return memory <= KeyTable<Key>::most_memory ? memory + 8 * screen_words(lane.buckets().entries()) : UINT64_MAX / 8;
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
  table.screen = {table.memory.template as<uint64_t>(), screen_words(buckets.entries())};
  table.keys.reset(std::span(table.memory.data(), table.memory.size()).subspan(table.screen.size_bytes()),
                   buckets.entries(), buckets.bytes(), state_);
  const std::function<void(const Rows<Key>&)> take = [&](const Rows<Key>& rows) {
    uint64_t hashes[batch_capacity];
    uint16_t left_out[batch_capacity];
    hash_keys(rows, seed_, hashes);
    for (size_t i = 0; !table.screen.empty() && i < rows.size; ++i)
      word_of(table.screen, hashes[i]) |= bits_of(hashes[i]);
    if constexpr (!is_fixed_width<Key>) {
      for (const Bytes key : std::span(rows.keys, rows.size)) shortest_text_ = std::min(shortest_text_, key.size());
    }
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
  hash_keys(rows, seed_, hashes);
  const std::span<uint64_t> screen = tables_.lane<Key>().screen;
  if (screen.empty()) return find_in_table(rows, hashes, ids);

  RowBuffer<Key> passed;
  uint16_t indexes[batch_capacity];
  uint64_t found[batch_capacity];
  size_t count = 0;
  for (size_t i = 0; i < rows.size; ++i) found[i] = word_of(screen, hashes[i]);
  for (size_t i = 0; i < rows.size; ++i) {
    const uint64_t hash = hashes[i], bits = bits_of(hash);
    indexes[count] = static_cast<uint16_t>(i);
    hashes[count] = hash;
    count += (found[i] & bits) == bits;
  }
  find_in_table(passed.pick({rows.keys, {rows.size}}, {indexes, count}), hashes, found);
  std::fill_n(ids, rows.size, unlisted);
  for (size_t i = 0; i < count; ++i) ids[indexes[i]] = found[i];
}

template <typename Key>
void KeySet::find_in_table(const Rows<Key>& rows, const uint64_t* hashes, uint64_t* ids) {
  uint64_t* states[batch_capacity];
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
