#include "core/base/state.h"

#include <hashcut/base/error.h>

namespace hashcut {
namespace {

template <typename Merge>
using ValueOf = std::remove_const_t<decltype(Merge::start)>;
template <typename Merge>
constexpr size_t words_of = sizeof(Merge::start) / 8;

}  // namespace

std::array<uint64_t, State::most_words> State::start() const {
  std::array<uint64_t, most_words> words{};
  size_t word = 0;
  for_each_field(
      [&]<typename Merge>(Merge) { store(&words[std::exchange(word, word + words_of<Merge>)], Merge::start); });
  return words;
}

// A field at a time, so that no loop asks what the state has.
void State::merge(const Columns& rows, std::span<const uint16_t> indexes, uint64_t* const* states) const {
  size_t next_word = 0;
  const auto merge_field = [&]<typename Merge>(Merge merge_value, const auto* column) {
    const size_t word = std::exchange(next_word, next_word + words_of<Merge>);
    bool overflow = false;
    for (const size_t i : indexes) {
      uint64_t* const field = states[i] + word;
      auto value = load<ValueOf<Merge>>(field);
      overflow |= merge_value(value, column != nullptr ? column[i] : 1);
      store(field, value);
    }
    if (!overflow) return;
    throw Error(words_of<Merge> == 1 ? "a count is past 2^64 - 1; check the part that --weight or --counted reads"
                                     : "a sum is too large; check the part that --weight or --counted reads");
  };
  for_each_field(merge_field, rows);
}

Columns State::unpack(std::span<const uint64_t* const> states, ColumnBuffer& room) const {
  size_t next_word = 0;
  const auto unpack_field = [&]<typename Merge>(Merge, auto* column) {
    const size_t word = std::exchange(next_word, next_word + words_of<Merge>);
    for (const uint64_t* state : states) *column++ = load<ValueOf<Merge>>(state + word);
  };
  for_each_field(unpack_field, room);
  return columns_in(room, states.size());
}

// The sign goes to the lowest bit, so that a value near zero is a varint of a byte or two.
char* State::put_fields(State fields, char* to, Columns rows, size_t i) {
  const auto put_field = [&](auto /*merge*/, const auto* column) {
    const Int128 value = column != nullptr ? column[i] : 1;
    to = put_varint(to, static_cast<Uint128>(value << 1 ^ value >> 127));
  };
  fields.for_each_field(put_field, rows);
  return to;
}

const char* State::take_fields(State fields, const char* at, ColumnBuffer& rows, size_t i) {
  const auto take_field = [&]<typename Merge>(Merge, auto* column) {
    const auto bits = take_varint<Uint128>(at);
    column[i] = static_cast<ValueOf<Merge>>(bits >> 1 ^ -(bits & 1));
  };
  fields.for_each_field(take_field, rows);
  return at;
}

}  // namespace hashcut
