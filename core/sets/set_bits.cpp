#include "core/sets/set_bits.h"

#include <bit>

#include "core/base/entries.h"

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
    empty |= bits_of(tag, hn::LoadU(tag, &words[i]) == hn::Zero(tag)) << i;
  return ~empty;
}

void list_bits(std::span<const uint64_t> words, uint64_t first_index, const IndexBatch& visit) {
  uint64_t indexes[batch_capacity];
  uint64_t* end = indexes;
  for (size_t first = 0; first < words.size(); first += 64) {
    // An intersection leaves few words with a bit, and which they are cannot be predicted.
    for (uint64_t filled = filled_words(words.subspan(first)); filled != 0; filled &= filled - 1) {
      const size_t index = first + static_cast<size_t>(std::countr_zero(filled));
      end = put_set_bits(end, words[index], first_index + 64 * index);
      if (end < indexes + batch_size) continue;
      visit({indexes, end});
      end = indexes;
    }
  }
  if (end != indexes) visit({indexes, end});
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(count_bits);
HWY_EXPORT(list_bits);

uint64_t count_set_bits(std::span<const uint64_t> words) { return HWY_DYNAMIC_DISPATCH(count_bits)(words); }

void list_set_bits(std::span<const uint64_t> words, uint64_t first_index, const IndexBatch& visit) {
  HWY_DYNAMIC_DISPATCH(list_bits)(words, first_index, visit);
}

}  // namespace hashcut
#endif
