#include "core/sets/set_bits.h"

#include <algorithm>
#include <bit>

#include "core/base/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sets/set_bits.cpp"
#include <hwy/foreach_target.h>

#include "core/base/bit_indexes.h"

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

uint64_t count_bits(std::span<const uint64_t> words) {
  uint64_t count = 0;
  for (const uint64_t word : words) count += hwy::PopCount(word);
  return count;
}

// Bit i is set if words[i] may have a set bit.
HWY_INLINE uint64_t filled_words(std::span<const uint64_t> words) {
  if (words.size() < 64) return (uint64_t{1} << words.size()) - 1;
  const hn::CappedTag<uint64_t, 8> tag;
  uint64_t empty = 0;
  for (size_t i = 0; i < 64; i += hn::Lanes(tag))
    empty |= bits_of(tag, hn::Eq(hn::LoadU(tag, &words[i]), hn::Zero(tag))) << i;
  return ~empty;
}

size_t take_bits(std::span<const uint64_t>& rest, uint64_t& rest_index, uint64_t* indexes) {
  const std::span<const uint64_t> words = rest;
  const uint64_t first_index = rest_index;
  uint64_t* end = indexes;
  const auto stop_at = [&](size_t word) {
    rest = words.subspan(word);
    rest_index = first_index + 64 * word;
  };
  for (size_t first = 0; first < words.size(); first += 64) {
    // An intersection leaves few words with a bit, and which they are cannot be predicted.
    for (uint64_t filled = filled_words(words.subspan(first)); filled != 0; filled &= filled - 1) {
      const size_t index = first + static_cast<size_t>(std::countr_zero(filled));
      end = put_set_bits(end, words[index], first_index + 64 * index);
      if (end >= indexes + batch_size) return stop_at(index + 1), static_cast<size_t>(end - indexes);
    }
  }
  return stop_at(words.size()), static_cast<size_t>(end - indexes);
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(count_bits);
HWY_EXPORT(take_bits);

uint64_t count_set_bits(std::span<const uint64_t> words) { return HWY_DYNAMIC_DISPATCH(count_bits)(words); }

size_t take_set_bits(std::span<const uint64_t>& words, uint64_t& first_index, uint64_t* indexes) {
  return HWY_DYNAMIC_DISPATCH(take_bits)(words, first_index, indexes);
}

void list_set_bits(std::span<const uint64_t> words, uint64_t first_index, const IndexBatch& visit) {
  uint64_t indexes[batch_capacity];
  while (const size_t count = take_set_bits(words, first_index, indexes)) visit({indexes, count});
}

std::span<const uint64_t> take_counters(std::span<const uint64_t>& pairs, uint64_t least, uint64_t most,
                                        std::span<uint64_t> room) {
  const auto wanted = [&](unsigned count) { return least <= count && count <= most ? ~uint64_t{0} : 0; };
  const uint64_t ones = wanted(1), twos = wanted(2), threes = wanted(3);
  const uint64_t* const from = pairs.data();
  const size_t count = std::min(room.size(), pairs.size() / 2);
  for (size_t i = 0; i < count; ++i) {
    const uint64_t low = from[2 * i], high = from[2 * i + 1];
    room[i] = (low & ~high & ones) | (~low & high & twos) | (low & high & threes);
  }
  pairs = pairs.subspan(2 * count);
  return room.first(count);
}

}  // namespace hashcut
#endif
