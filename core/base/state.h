// What a job remembers about each key, how two rows of one key become one, and which keys it keeps in the end. Every
// merge is associative and commutative, so rows may meet in any order and any number of times: in front of the
// buckets, when a bucket is folded, and when it is reduced.
//
// A state has three forms: columns in a batch, words in a table, and bytes in a bucket.
#pragma once

#include <algorithm>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/rows.h"

namespace hashcut {

// Each has the value that merging starts from, and returns whether the result has overflowed.
namespace merges {

template <typename T>
inline constexpr T greatest = std::is_same_v<T, Int128> ? T(~Uint128{0} >> 1) : T(UINT64_MAX);

template <typename T>
struct Add {
  static constexpr T start = 0;
  bool operator()(T& into, T value) const { return __builtin_add_overflow(into, value, &into); }
};
template <typename T>
struct Least {
  static constexpr T start = greatest<T>;
  bool operator()(T& into, T value) const { return into = std::min(into, value), false; }
};
template <typename T>
struct Greatest {
  static constexpr T start = ~greatest<T>;
  bool operator()(T& into, T value) const { return into = std::max(into, value), false; }
};
struct Union {
  static constexpr uint64_t start = 0;
  bool operator()(uint64_t& into, uint64_t value) const { return into |= value, false; }
};

}  // namespace merges

enum class Position : uint8_t { none, first, last };

struct State {
  static constexpr size_t most_words = 9;
  static constexpr size_t most_bytes = most_words * longest_varint;

  bool count = false;
  Position position = Position::none;
  bool operands = false;
  bool sum = false;
  bool minimum = false;
  bool maximum = false;
  unsigned position_width = 8;  // the bytes that any position fits in

  // Calls `visit(merge, column...)` for each declared field in the order in which they are stored, with that field's
  // column of each of `sets`.
  template <typename Visit, typename... Sets>
  void for_each_field(Visit visit, Sets&... sets) const {
    if (count) visit(merges::Add<uint64_t>(), sets.counts...);
    if (position == Position::first) visit(merges::Least<uint64_t>(), sets.positions...);
    if (position == Position::last) visit(merges::Greatest<uint64_t>(), sets.positions...);
    if (operands) visit(merges::Union(), sets.operands...);
    if (sum) visit(merges::Add<Int128>(), sets.sums...);
    if (minimum) visit(merges::Least<Int128>(), sets.minima...);
    if (maximum) visit(merges::Greatest<Int128>(), sets.maxima...);
  }

  bool has_position() const { return position != Position::none; }
  State without_count() const {
    State rest = *this;
    rest.count = false;
    return rest;
  }

  // As columns.
  Columns columns_in(const ColumnBuffer& buffer, size_t size) const {
    Columns columns{size};
    for_each_field([](auto /*merge*/, auto* room, auto& column) { column = room; }, buffer, columns);
    return columns;
  }

  // As words. The count, if there is one, is the first.
  size_t words() const { return operands_word() + operands + 2 * (sum + minimum + maximum); }
  size_t operands_word() const { return count + has_position(); }
  // The state of a key that has had no rows.
  std::array<uint64_t, most_words> start() const;
  // Merges each row `i` that `indexes` lists into `states[i]`. Throws an Error if a count or a sum overflows.
  void merge(const Columns& rows, std::span<const uint16_t> indexes, uint64_t* const* states) const;
  Columns unpack(std::span<const uint64_t* const> states, ColumnBuffer& room) const;

  // As bytes, in padded memory. Both return where the state ends.
  char* put(char* to, const Columns& rows, size_t i) const {
    if (count) to = put_varint(to, rows.count(i));
    if (has_position()) store(std::exchange(to, to + position_width), rows.positions[i]);
    return has_rare_fields() ? put_fields(rare_fields(), to, rows, i) : to;
  }
  const char* take(const char* at, ColumnBuffer& rows, size_t i) const {
    if (count) rows.counts[i] = take_varint(at);
    if (has_position())
      rows.positions[i] = load<uint64_t>(std::exchange(at, at + position_width)) & low_bits(8 * position_width);
    return has_rare_fields() ? take_fields(rare_fields(), at, rows, i) : at;
  }

 private:
  bool has_rare_fields() const { return operands | sum | minimum | maximum; }
  State rare_fields() const { return {false, Position::none, operands, sum, minimum, maximum}; }
  // These take copies, so that the callers' own can stay in registers.
  static char* put_fields(State fields, char* to, Columns rows, size_t i);
  static const char* take_fields(State fields, const char* at, ColumnBuffer& rows, size_t i);
};

// A test on the merged state. It may bound only fields that the state has.
struct Keep {
  uint64_t least_count = 0;
  uint64_t most_count = UINT64_MAX;
  uint64_t in_all = 0;   // of these operands, a bit for each
  uint64_t in_none = 0;  // of these

  // It does not branch, as the answers cannot be predicted.
  bool passes(uint64_t count, uint64_t operands) const {
    return (count >= least_count) & (count <= most_count) & ((operands & (in_all | in_none)) == in_all);
  }
};

}  // namespace hashcut
