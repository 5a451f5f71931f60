#include "core/sets/number_cache.h"

#include <algorithm>
#include <bit>

namespace hashcut {

void NumberCache::reset(std::span<char> memory, unsigned number_bits, bool positions) {
  constexpr size_t most_slots = 64 * 1024;  // more would catch a few more keys, but leave the CPU's cache
  const size_t count = std::min(most_slots, std::bit_floor(memory.size() / (sizeof(Slot) + 8 * positions)));
  slots_ = {reinterpret_cast<Slot*>(memory.data()), count};
  positions_ = positions ? reinterpret_cast<uint64_t*>(slots_.data() + count) : nullptr;
  shift_ = number_bits - static_cast<unsigned>(std::countr_zero(count));
  size_ = 0;
  std::ranges::fill(slots_, Slot{});
}

// Whether a key is the slot's cannot be predicted, so nothing branches on that.
template <bool counted, bool placed>
Entries<Number> NumberCache::merge_each(const Entries<Number> entries, EntryBuffer<Number>& room) {
  Slot* const slots = slots_.data();
  const unsigned shift = shift_;
  size_t left_out = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < entries.size; ++i) __builtin_prefetch(slots + (entries.keys[i] >> shift), 1);
#pragma GCC unroll 2
  for (size_t i = 0; i < entries.size; ++i) {
    const Number key = entries.keys[i];
    const size_t index = key >> shift;
    Slot& slot = slots[index];
    if (slot.count_and_one == 0) [[unlikely]] {
      slot = {key, 1};
      if constexpr (placed) positions_[index] = entries.positions[i];
      ++size_;
    }
    const uint64_t count = counted ? entries.counts[i] : 1;
    // A sum that is too large is left to the table that meets it later.
    const uint64_t taken = (slot.key == key) & (!counted || count <= ~slot.count_and_one);
    slot.count_and_one += count * taken;
    room.keys[left_out] = key;
    if constexpr (counted) room.counts[left_out] = count;
    if constexpr (placed) {
      positions_[index] = std::min(positions_[index], entries.positions[i] | (taken - 1));
      room.positions[left_out] = entries.positions[i];
    }
    left_out += 1 - taken;
  }
  return room.view(left_out, counted, placed);
}

Entries<Number> NumberCache::merge(const Entries<Number>& entries, EntryBuffer<Number>& room) {
  if (positions_ == nullptr) {
    return entries.counts != nullptr ? merge_each<true, false>(entries, room) : merge_each<false, false>(entries, room);
  }
  return entries.counts != nullptr ? merge_each<true, true>(entries, room) : merge_each<false, true>(entries, room);
}

void NumberCache::for_each(const std::function<void(const Entries<Number>&)>& visit) const {
  EntryBuffer<Number> batch;
  for (size_t index = 0; index < slots_.size();) {
    size_t size = 0;
    for (; index < slots_.size() && size < batch_size; ++index) {
      batch.keys[size] = slots_[index].key;
      batch.counts[size] = slots_[index].count_and_one - 1;
      if (positions_ != nullptr) batch.positions[size] = positions_[index];
      size += slots_[index].count_and_one != 0;
    }
    if (size > 0) visit(batch.view(size, true, positions_ != nullptr));
  }
}

}  // namespace hashcut
