#include <hashcut/sets/key_table.h>

#include <hashcut/base/bytes.h>
#include <hashcut/base/error.h>

#include <algorithm>
#include <bit>
#include <type_traits>

namespace hashcut {
namespace {

// Slots are cheap beside rows, and a probe that finds another key costs a mispredicted branch.
constexpr uint64_t slots_per_key = 4;
constexpr uint64_t cached_row_words = 64 * 1024;

size_t words_of(Number /*key*/) { return 1; }
size_t words_of(Bytes key) { return (sizeof(uint32_t) + key.size() + 7) / 8; }

void put_key(uint64_t* to, Number key) { *to = key; }
void put_key(uint64_t* to, Bytes key) {
  store(to, static_cast<uint32_t>(key.size()));
  put_padded(reinterpret_cast<char*>(to) + sizeof(uint32_t), key);
}

template <typename Key>
Key key_at(const uint64_t* from) {
  if constexpr (std::is_same_v<Key, Number>) {
    return *from;
  } else {
    return {reinterpret_cast<const char*>(from) + sizeof(uint32_t), load<uint32_t>(from)};
  }
}

uint64_t home_slot(uint64_t hash, uint64_t slot_count) { return (hash & UINT32_MAX) * slot_count >> 32; }
uint32_t tag_of(uint64_t hash, unsigned row_bits) { return static_cast<uint32_t>(hash >> 32 << row_bits); }

}  // namespace

template <typename Key>
uint64_t KeyTable<Key>::memory_for(uint64_t keys, uint64_t key_bytes, bool positions) {
  const uint64_t key_words = std::is_same_v<Key, Number> ? keys : (key_bytes + keys * 11) / 8;
  return 8 * (key_words + keys * (1 + positions) + 8) + (keys + 8) * slots_per_key * sizeof(uint32_t);
}

template <typename Key>
void KeyTable<Key>::reset(std::span<char> memory, uint64_t keys, uint64_t key_bytes, bool positions) {
  const uint64_t wanted = memory_for(keys, key_bytes, positions);
  const uint64_t bytes = std::min<uint64_t>({wanted, memory.size(), most_memory});
  const double share = static_cast<double>(bytes) / static_cast<double>(wanted);
  const auto slot_count = static_cast<uint64_t>(share * static_cast<double>(keys * slots_per_key)) / 2 * 2 + 4;
  // For Numbers, the slots would be just over half.
  layout_.slot_count = std::min(slot_count, std::max<uint64_t>(memory.size() / 2 / 8, 8) * 2 - 12);
  layout_.slots = reinterpret_cast<uint32_t*>(memory.data());
  layout_.rows = reinterpret_cast<uint64_t*>(layout_.slots + layout_.slot_count);
  most_words_ = bytes / 8 - layout_.slot_count / 2;
  layout_.row_bits = static_cast<unsigned>(std::bit_width(most_words_));
  layout_.key_word = 1 + positions;
  std::fill_n(layout_.slots, layout_.slot_count, 0);
  size_ = 0;
  most_keys_ = layout_.slot_count / 2;
  used_words_ = 1;
}

// The slot of `key`, or the empty one where it would go.
template <typename Key>
inline uint32_t* KeyTable<Key>::probe(const Layout& layout, Key key, uint64_t hash) {
  const uint32_t tag = tag_of(hash, layout.row_bits);
  for (uint64_t index = home_slot(hash, layout.slot_count);;) {
    const uint32_t slot = layout.slots[index];
    if (slot == 0) return layout.slots + index;
    const uint64_t row = slot ^ tag;
    if (row >> layout.row_bits == 0 && key_at<Key>(layout.rows + row + layout.key_word) == key) {
      return layout.slots + index;
    }
    if (++index == layout.slot_count) index = 0;
  }
}

// A whole batch waits for memory at once, rather than each key in turn.
template <typename Key>
void KeyTable<Key>::prefetch(const uint64_t* hashes, size_t count) const {
  for (size_t i = 0; i < count; ++i) __builtin_prefetch(layout_.slots + home_slot(hashes[i], layout_.slot_count));
  if (used_words_ < cached_row_words) return;
  for (size_t i = 0; i < count; ++i) {
    const uint64_t row = layout_.slots[home_slot(hashes[i], layout_.slot_count)] ^ tag_of(hashes[i], layout_.row_bits);
    const uint64_t* likely_row = layout_.rows + (row & -uint64_t{row >> layout_.row_bits == 0});
    __builtin_prefetch(likely_row);
    if constexpr (std::is_same_v<Key, Bytes>) __builtin_prefetch(likely_row + 6);
  }
}

template <typename Key>
size_t KeyTable<Key>::merge(const Entries<Key>& batch, const uint64_t* hashes, uint64_t default_count,
                            uint16_t* left_out) {
  prefetch(hashes, batch.size);
  // Copies, because any store below might change a member as far as the compiler knows.
  const Layout layout = layout_;
  const Entries<Key> entries = batch;
  const uint64_t row_mask = low_bits(layout.row_bits);
  size_t used_words = used_words_, room = most_keys_ - size_, left_out_count = 0, added = 0;
  bool overflow = false;
  for (size_t i = 0; i < entries.size; ++i) {
    const Key key = entries.keys[i];
    const uint64_t count = entries.counts != nullptr ? entries.counts[i] : default_count;
    uint32_t* slot = probe(layout, key, hashes[i]);
    if (*slot != 0) {
      uint64_t* row = layout.rows + (*slot & row_mask);
      overflow |= __builtin_add_overflow(row[0], count, &row[0]);
      if (layout.key_word == 2) row[1] = std::min(row[1], entries.positions[i]);
    } else if (const size_t words = layout.key_word + words_of(key);
               added < room && used_words + words <= most_words_) {
      uint64_t* row = layout.rows + used_words;
      row[0] = count;
      if (layout.key_word == 2) row[1] = entries.positions[i];
      put_key(row + layout.key_word, key);
      *slot = tag_of(hashes[i], layout.row_bits) | static_cast<uint32_t>(used_words);
      used_words += words;
      ++added;
    } else {
      room = added;
      left_out[left_out_count++] = static_cast<uint16_t>(i);
    }
  }
  if (overflow) throw Error("a count is past 2^64 - 1; check the part that --weight or --counted reads");
  most_keys_ = size_ + room;
  size_ += added;
  used_words_ = used_words;
  return left_out_count;
}

template <typename Key>
void KeyTable<Key>::find(const Entries<Key>& entries, const uint64_t* hashes, uint64_t** counts) const {
  prefetch(hashes, entries.size);
  const Layout layout = layout_;
  const uint64_t row_mask = low_bits(layout.row_bits);
  for (size_t i = 0; i < entries.size; ++i) {
    const uint32_t slot = *probe(layout, entries.keys[i], hashes[i]);
    counts[i] = slot == 0 ? nullptr : layout.rows + (slot & row_mask);
  }
}

template <typename Key>
void KeyTable<Key>::for_each(uint64_t least, uint64_t most,
                             const std::function<void(const Entries<Key>&)>& visit) const {
  if (least > most) return;
  EntryBuffer<Key> batch;
  const size_t key_word = layout_.key_word;
  const uint64_t* const end = layout_.rows + used_words_;
  for (const uint64_t* row = layout_.rows + 1; row != end;) {
    size_t size = 0;
    while (row != end && size < batch_size) {
      const Key key = key_at<Key>(row + key_word);
      batch.keys[size] = key;
      batch.counts[size] = row[0];
      batch.positions[size] = row[1];
      size += row[0] - least <= most - least;
      row += key_word + words_of(key);
    }
    if (size > 0) visit(batch.view(size, true, key_word == 2));
  }
}

template class KeyTable<Number>;
template class KeyTable<Bytes>;

}  // namespace hashcut
