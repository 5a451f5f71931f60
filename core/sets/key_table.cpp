#include "core/sets/key_table.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <tuple>

#include "core/base/bytes.h"

namespace hashcut {
namespace {

// Slots are cheap beside rows, and a probe that finds another key costs a mispredicted branch.
constexpr uint64_t slots_per_key = 4;

template <typename Key>
size_t words_of(Key key) {
  return sizeof(key) / 8;
}
size_t words_of(Bytes key) { return (sizeof(uint32_t) + key.size() + 7) / 8; }

template <typename Key>
void put_key(uint64_t* to, Key key) {
  store(to, key);
}
void put_key(uint64_t* to, Bytes key) {
  store(to, static_cast<uint32_t>(key.size()));
  put_padded(reinterpret_cast<char*>(to) + sizeof(uint32_t), key);
}

template <typename Key>
Key key_at(const uint64_t* from) {
  if constexpr (is_fixed_width<Key>) {
    return load<Key>(from);
  } else {
    return {reinterpret_cast<const char*>(from) + sizeof(uint32_t), load<uint32_t>(from)};
  }
}

constexpr auto ones = [] {
  std::array<uint64_t, batch_capacity> column{};
  column.fill(1);
  return column;
}();

// Most states are at most two fields of one word. A table copies those in passing, between a row and these columns of
// `set`. `stand_in` serves for a column that is null, and for a word that is not there.
template <typename Word, typename Set>
std::optional<std::array<Word*, 2>> short_columns(const State& state, Set& set, Word* stand_in) {
  std::array columns{stand_in, stand_in};
  size_t words = 0;
  const auto note = [&](auto /*merge*/, auto* column) {
    if constexpr (sizeof(*column) == sizeof(Word)) columns[words++ % 2] = column != nullptr ? column : stand_in;
  };
  state.for_each_field(note, set);
  return words <= 2 && words == state.words() ? std::optional(columns) : std::nullopt;
}

uint64_t home_slot(uint64_t hash, uint64_t slot_count) { return (hash & UINT32_MAX) * slot_count >> 32; }
uint32_t tag_of(uint64_t hash, unsigned row_bits) { return static_cast<uint32_t>(hash >> 32 << row_bits); }

}  // namespace

template <typename Key>
uint64_t KeyTable<Key>::memory_for(uint64_t keys, uint64_t key_bytes, const State& state) {
  const uint64_t key_words = is_fixed_width<Key> ? keys * words_of(Key{}) : (key_bytes + keys * 11) / 8;
  return 8 * (key_words + keys * state.words() + 8) + (keys + 8) * slots_per_key * sizeof(uint32_t);
}

template <typename Key>
void KeyTable<Key>::reset(std::span<char> memory, uint64_t keys, uint64_t key_bytes, const State& state) {
  const uint64_t wanted = memory_for(keys, key_bytes, state);
  const uint64_t bytes = std::min<uint64_t>({wanted, memory.size(), most_memory});
  const double share = static_cast<double>(bytes) / static_cast<double>(wanted);
  const auto slot_count = static_cast<uint64_t>(share * static_cast<double>(keys * slots_per_key)) / 2 * 2 + 4;
  // Half the memory is left for a key, and a little more for its state.
  const uint64_t spare_words = 6 + state.words();
  layout_.slot_count = std::min(slot_count, 2 * (std::max(memory.size() / 2 / 8, spare_words + 2) - spare_words));
  layout_.slots = reinterpret_cast<uint32_t*>(memory.data());
  layout_.rows = reinterpret_cast<uint64_t*>(layout_.slots + layout_.slot_count);
  most_words_ = bytes / 8 - layout_.slot_count / 2;
  layout_.row_bits = static_cast<unsigned>(std::bit_width(most_words_));
  layout_.key_word = state.words();
  state_ = state;
  std::fill_n(layout_.slots, layout_.slot_count, 0);
  size_ = 0;
  most_keys_ = layout_.slot_count / 2;
  used_words_ = 1;
}

// Whether a key is new cannot be predicted, and its slot and row are seldom in the nearest cache. So the batch goes
// through in rounds. Each round sorts the keys by what their slot holds, without a branch, and then deals with each
// kind in a loop of its own, by when the memory has arrived. Keys that met another key try the next slot next round.
//
// Calls `found(i, row)` or `vacant(i, slot)` for each key.
template <typename Key>
template <typename Found, typename Vacant>
[[gnu::always_inline]] inline void KeyTable<Key>::probe(const Rows<Key>& batch, const uint64_t* hashes, Found found,
                                                        Vacant vacant) const {
  // A copy, because any store below might change a member as far as the compiler knows.
  const Layout layout = layout_;
  const uint64_t row_limit = uint64_t{1} << layout.row_bits;
  uint32_t slots[batch_capacity], rows[batch_capacity];
  uint16_t pending[batch_capacity], likely[batch_capacity], empty[batch_capacity];
  for (size_t i = 0; i < batch.size; ++i) {
    slots[i] = static_cast<uint32_t>(home_slot(hashes[i], layout.slot_count));
    __builtin_prefetch(layout.slots + slots[i]);
    pending[i] = static_cast<uint16_t>(i);
  }
  for (size_t pending_count = batch.size; pending_count > 0;) {
    size_t likely_count = 0, empty_count = 0, next_count = 0;
    for (size_t n = 0; n < pending_count; ++n) {
      const uint16_t i = pending[n];
      const uint32_t slot = layout.slots[slots[i]];
      const uint32_t row = rows[i] = slot ^ tag_of(hashes[i], layout.row_bits);
      const size_t is_empty = slot == 0, is_likely = row - uint64_t{1} < row_limit - 1;
      likely[likely_count] = empty[empty_count] = pending[next_count] = i;
      likely_count += is_likely;
      empty_count += is_empty;
      next_count += 1 - is_likely - is_empty;
    }
    for (size_t n = 0; n < likely_count; ++n) {
      __builtin_prefetch(layout.rows + rows[likely[n]]);
      __builtin_prefetch(layout.rows + rows[likely[n]] +
                         (is_fixed_width<Key> ? layout.key_word + words_of(Key{}) - 1 : 6));
    }
    for (size_t n = 0; n < likely_count; ++n) {
      const uint16_t i = likely[n];
      uint64_t* row = layout.rows + rows[i];
      if (key_at<Key>(row + layout.key_word) == batch.keys[i]) [[likely]] {
        found(i, row);
      } else {
        pending[next_count++] = i;
      }
    }
    for (size_t n = 0; n < next_count; ++n) {
      if (++slots[pending[n]] == layout.slot_count) slots[pending[n]] = 0;
    }
    for (size_t n = 0; n < empty_count; ++n) {
      const uint16_t i = empty[n];
      // Another key of this batch may have taken it.
      if (layout.slots[slots[i]] == 0) [[likely]] {
        vacant(i, layout.slots[slots[i]]);
      } else {
        pending[next_count++] = i;
      }
    }
    pending_count = next_count;
  }
}

template <typename Key>
size_t KeyTable<Key>::merge(const Rows<Key>& rows, const uint64_t* hashes, uint16_t* left_out) {
  const Layout layout = layout_;
  const Key* const keys = rows.keys;
  const auto start = state_.start();
  const auto columns = short_columns(state_, rows, ones.data());
  const size_t most_words = most_words_;
  size_t used_words = used_words_, size = size_, most_keys = most_keys_, left_out_count = 0, taken_count = 0;
  uint64_t* states[batch_capacity];
  uint16_t taken[batch_capacity];
  const auto take = [&](uint16_t i, uint64_t* row) {
    states[i] = row;
    taken[taken_count++] = i;
  };
  const auto insert = [&](uint16_t i, uint32_t& slot) {
    const size_t words = layout.key_word + words_of(keys[i]);
    if (size == most_keys || used_words + words > most_words) {
      most_keys = size;
      left_out[left_out_count++] = i;
      return;
    }
    uint64_t* row = layout.rows + used_words;
    if (columns) [[likely]] {
      // The key overwrites what is too much.
      row[0] = (*columns)[0][i];
      row[1] = (*columns)[1][i];
    } else {
      std::copy_n(start.begin(), layout.key_word, row);
      take(i, row);
    }
    put_key(row + layout.key_word, keys[i]);
    slot = tag_of(hashes[i], layout.row_bits) | static_cast<uint32_t>(used_words);
    used_words += words;
    ++size;
  };
  probe(rows, hashes, take, insert);
  std::tie(used_words_, size_, most_keys_) = std::tuple(used_words, size, most_keys);
  state_.merge(rows, {taken, taken_count}, states);
  return left_out_count;
}

template <typename Key>
void KeyTable<Key>::find(const Rows<Key>& rows, const uint64_t* hashes, uint64_t** states) const {
  probe(
      rows, hashes, [=](size_t i, uint64_t* row) { states[i] = row; },
      [=](size_t i, uint32_t& /*slot*/) { states[i] = nullptr; });
}

template <typename Key>
void KeyTable<Key>::for_each(const std::function<void(const Rows<Key>&)>& visit, const Keep keep) const {
  RowBuffer<Key> batch;
  const uint64_t* states[batch_capacity];
  uint64_t unused[batch_capacity];
  const auto columns = short_columns(state_, batch, unused);
  const auto [first, second] = columns.value_or(std::array{unused, unused});
  // A field that the state lacks is not bounded, so any word does for it.
  const size_t key_word = layout_.key_word, operands_word = state_.operands_word();
  const uint64_t* const end = layout_.rows + used_words_;
  for (const uint64_t* row = layout_.rows + 1; row != end;) {
    size_t size = 0;
    while (row != end && size < batch_size) {
      const Key key = key_at<Key>(row + key_word);
      batch.keys[size] = key;
      states[size] = row;
      first[size] = row[0];
      second[size] = row[1];
      size += keep.passes(row[0], row[operands_word]);
      row += key_word + words_of(key);
    }
    if (size > 0) visit({batch.keys, columns ? state_.columns_in(batch, size) : state_.unpack({states, size}, batch)});
  }
}

template class KeyTable<Number>;
template class KeyTable<WideNumber>;
template class KeyTable<Bytes>;

}  // namespace hashcut
