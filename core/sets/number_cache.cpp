#include "core/sets/number_cache.h"

#include <algorithm>
#include <bit>

namespace hashcut {

template <typename Key>
void NumberCache<Key>::reset(std::span<char> memory, unsigned key_bits, const State& state) {
  // More would catch a few more keys, but leave the CPU's cache.
  constexpr size_t most_slots = 1024 * 1024 / sizeof(Slot);
  rest_ = state.without_count();
  const size_t count = std::bit_floor(std::min(most_slots, memory.size() / (sizeof(Slot) + 8 * rest_.words())));
  slots_ = {reinterpret_cast<Slot*>(memory.data()), count};
  states_ = reinterpret_cast<uint64_t*>(memory.data() + slots_.size_bytes());
  shift_ = key_bits - static_cast<unsigned>(std::countr_zero(count));
  size_ = 0;
  std::ranges::fill(slots_, Slot{});
}

// Calls `visit(i, key, slot index, slot, whether the slot is the key's)` for each row. The last cannot be predicted, so
// nothing may branch on it.
template <typename Key>
template <typename Visit>
inline void NumberCache<Key>::place(const Rows<Key>& rows, Visit visit) {
  Slot* const slots = slots_.data();
  const Key* const keys = rows.keys;
  const size_t size = rows.size;
  const unsigned shift = shift_;
#pragma GCC unroll 4
  for (size_t i = 0; i < size; ++i) __builtin_prefetch(slots + static_cast<size_t>(keys[i] >> shift), 1);
#pragma GCC unroll 2
  for (size_t i = 0; i < size; ++i) {
    const Key key = keys[i];
    const auto index = static_cast<size_t>(key >> shift);
    Slot& slot = slots[index];
    if (slot.count_and_one == 0) [[unlikely]] {
      slot = {key, 1};
      std::copy_n(rest_.start().begin(), rest_.words(), state_of(index));
      ++size_;
    }
    visit(i, key, index, slot, uint64_t{slot.key == key});
  }
}

template <typename Key>
Rows<Key> NumberCache<Key>::merge(const Rows<Key>& rows, RowBuffer<Key>& room) {
  size_t left_out_count = 0;
  if (rows.size == 0) return rows;
  if (rows.counts == nullptr && rest_.words() == 0) {
    place(rows, [&](size_t /*i*/, Key key, size_t /*index*/, Slot& slot, uint64_t taken) {
      slot.count_and_one += taken;
      room.keys[left_out_count] = key;
      left_out_count += 1 - taken;
    });
    return {room.keys, {left_out_count}};
  }
  uint16_t merged[batch_capacity], left_out[batch_capacity];
  uint64_t* states[batch_capacity];
  place(rows, [&, columns = Columns(rows), first = states_, words = rest_.words()](size_t i, Key /*key*/, size_t index,
                                                                                   Slot& slot, uint64_t taken) {
    // A count that is too large is left to the table that meets it later.
    taken &= columns.count(i) <= ~slot.count_and_one;
    slot.count_and_one += columns.count(i) * taken;
    states[i] = first + index * words;
    merged[i - left_out_count] = left_out[left_out_count] = static_cast<uint16_t>(i);
    left_out_count += 1 - taken;
  });
  rest_.merge(rows, {merged, rows.size - left_out_count}, states);
  return room.pick(rows, {left_out, left_out_count});
}

template <typename Key>
void NumberCache<Key>::for_each(const std::function<void(const Rows<Key>&)>& visit) const {
  RowBuffer<Key> batch;
  const uint64_t* states[batch_size];
  for (size_t index = 0; index < slots_.size();) {
    size_t size = 0;
    for (; index < slots_.size() && size < batch_size; ++index) {
      batch.keys[size] = slots_[index].key;
      batch.counts[size] = slots_[index].count_and_one - 1;
      states[size] = state_of(index);
      size += slots_[index].count_and_one != 0;
    }
    Rows<Key> rows(batch.keys, rest_.unpack({states, size}, batch));
    rows.counts = batch.counts;
    if (size > 0) visit(rows);
  }
}

template class NumberCache<Number>;
template class NumberCache<WideNumber>;

}  // namespace hashcut
