// The batch of rows that every stage after parsing takes and gives, so that calls are virtual per batch and never per
// row. A row is a key, the state that its job has declared (see state.h), and perhaps a payload.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>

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

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

// A key travels in the narrowest of three lanes that holds it; core/keys/key_bytes.h has the encodings.
using Number = uint64_t;         // 32-bit integers and IPv4 addresses
using WideNumber = Uint128;      // 64-bit integers and IPv6 addresses
using Bytes = std::string_view;  // all else, in padded memory

template <typename Key>
inline constexpr bool is_fixed_width = !std::is_same_v<Key, Bytes>;

// One of something for each lane.
template <template <typename> class Of>
struct PerLane {
  // Each is constructed from the same arguments.
  template <typename... Arguments>
  explicit PerLane(const Arguments&... arguments)
      : numbers(arguments...), wide_numbers(arguments...), texts(arguments...) {}

  template <typename Key>
  Of<Key>& lane() {
    return std::get<Of<Key>&>(std::tie(numbers, wide_numbers, texts));
  }
  template <typename Visit>
  void for_each_lane(Visit visit) {
    visit(numbers), visit(wide_numbers), visit(texts);
  }
  template <typename Visit>
  void for_each_lane(Visit visit) const {
    visit(numbers), visit(wide_numbers), visit(texts);
  }

  Of<Number> numbers;
  Of<WideNumber> wide_numbers;
  Of<Bytes> texts;
};

// All of a batch but its keys. A column that the rows do not have is null.
struct Columns {
  size_t size = 0;
  const uint64_t* counts = nullptr;     // null: one each
  const uint64_t* positions = nullptr;  // where a record starts in its operand
  const uint64_t* operands = nullptr;   // a bit for each operand that holds the key; null: the first
  const Int128* sums = nullptr;
  const Int128* minima = nullptr;
  const Int128* maxima = nullptr;
  const Bytes* payloads = nullptr;  // in padded memory; ordering carries them, grouping does not

  uint64_t count(size_t i) const { return counts != nullptr ? counts[i] : 1; }
};

// Calls `visit` with the same column of each of `sets`, for one column after another.
template <typename Visit, typename... Sets>
void for_each_column(Visit visit, Sets&... sets) {
  visit(sets.counts...), visit(sets.positions...), visit(sets.operands...);
  visit(sets.sums...), visit(sets.minima...), visit(sets.maxima...), visit(sets.payloads...);
}

// A view that is valid during the call that it is passed to.
template <typename Key>
struct Rows : Columns {
  Rows() = default;
  Rows(const Key* row_keys, const Columns& columns) : Columns(columns), keys(row_keys) {}

  const Key* keys = nullptr;
};

using AnyRows = std::variant<Rows<Number>, Rows<WideNumber>, Rows<Bytes>>;

inline const Columns& columns_of(const AnyRows& rows) {
  return *std::visit([](const Columns& columns) { return &columns; }, rows);
}

// Room for one batch. It is large and mostly unused, so unions keep even the Bytes in it uninitialised.
struct ColumnBuffer {
  ColumnBuffer() {}  // NOLINT(modernize-use-equals-default)

  uint64_t counts[batch_capacity], positions[batch_capacity], operands[batch_capacity];
  Int128 sums[batch_capacity], minima[batch_capacity], maxima[batch_capacity];
  union {
    Bytes payloads[batch_capacity];
  };

  // Copies the rows that `indexes` lists.
  Columns pick_columns(const Columns& from, std::span<const uint16_t> indexes) {
    Columns picked{indexes.size()};
    const auto copy = [&](auto* source, auto* room, auto& column) {
      if (source == nullptr) return;
      column = room;
      for (const uint16_t i : indexes) *room++ = source[i];
    };
    for_each_column(copy, from, *this, picked);
    return picked;
  }
};

template <typename Key>
struct RowBuffer : ColumnBuffer {
  RowBuffer() {}  // NOLINT(modernize-use-equals-default)

  union {
    Key keys[batch_capacity];
  };

  // The rows that `indexes` lists. If they ascend, `from` may lie in this buffer.
  Rows<Key> pick(const Rows<Key>& from, std::span<const uint16_t> indexes) {
    for (size_t n = 0; n < indexes.size(); ++n) keys[n] = from.keys[indexes[n]];
    return {keys, pick_columns(from, indexes)};
  }

  // The rows whose answer is `wanted`.
  Rows<Key> pick(const Rows<Key>& from, const uint8_t* answers, bool wanted) {
    uint16_t indexes[batch_capacity];
    size_t size = 0;
    for (size_t i = 0; i < from.size; ++i) {
      indexes[size] = static_cast<uint16_t>(i);
      size += (answers[i] != 0) == wanted;
    }
    return pick(from, {indexes, size});
  }
};

}  // namespace hashcut
