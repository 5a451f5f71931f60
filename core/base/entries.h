// The batch in which keys travel between all stages, so that calls are virtual per batch and never per key.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string_view>

namespace hashcut {

// Producers stop at `batch_size`, and may overshoot by what one block of 64 bytes or bits holds.
inline constexpr size_t batch_size = 256;
inline constexpr size_t batch_capacity = batch_size + 64 + 16;

// 0, 1, 2...
inline constexpr auto all_indexes = [] {
  std::array<uint16_t, batch_capacity> indexes{};
  std::iota(indexes.begin(), indexes.end(), uint16_t{0});
  return indexes;
}();

// Keys come in two lanes. 32-bit integers and IPv4 addresses are Numbers; everything else is Bytes, in padded memory.
using Number = uint64_t;
using Bytes = std::string_view;

// A view that is valid during the call that it is passed to.
template <typename Key>
struct Entries {
  size_t size = 0;
  const Key* keys = nullptr;
  const uint64_t* counts = nullptr;     // null: one each
  const uint64_t* positions = nullptr;  // where the key's first record starts in the operand; null: not tracked

  uint64_t count(size_t i) const { return counts != nullptr ? counts[i] : 1; }
  uint64_t position(size_t i) const { return positions != nullptr ? positions[i] : 0; }
};

// Room for one batch. It is large, so it is left uninitialised and reused.
template <typename Key>
struct EntryBuffer {
  Key keys[batch_capacity];
  uint64_t counts[batch_capacity];
  uint64_t positions[batch_capacity];

  Entries<Key> view(size_t size, bool with_counts, bool with_positions) const {
    return {size, keys, with_counts ? counts : nullptr, with_positions ? positions : nullptr};
  }

  // The entries that `indexes` lists.
  Entries<Key> pick(const Entries<Key>& from, std::span<const uint16_t> indexes) {
    for (size_t n = 0; n < indexes.size(); ++n) {
      keys[n] = from.keys[indexes[n]];
      counts[n] = from.count(indexes[n]);
      positions[n] = from.position(indexes[n]);
    }
    return view(indexes.size(), from.counts != nullptr, from.positions != nullptr);
  }

  // The entries whose answer is `wanted`.
  Entries<Key> pick(const Entries<Key>& from, const uint8_t* answers, bool wanted) {
    size_t size = 0;
    for (size_t i = 0; i < from.size; ++i) {
      keys[size] = from.keys[i];
      counts[size] = from.count(i);
      positions[size] = from.position(i);
      size += (answers[i] != 0) == wanted;
    }
    return view(size, from.counts != nullptr, from.positions != nullptr);
  }
};

}  // namespace hashcut
