#include <hashcut/sets/set_bits.h>

#include <hashcut/base/bytes.h>
#include <hashcut/base/entries.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hashcut/sets/set_bits.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

uint64_t count_bits(std::span<const uint64_t> words) {
  uint64_t count = 0;
  for (const uint64_t word : words) count += hwy::PopCount(word);
  return count;
}

void list_bits(std::span<const uint64_t> words, uint64_t first_index, const IndexBatch& visit) {
  uint64_t indexes[batch_capacity];
  uint64_t* end = indexes;
  for (const uint64_t word : words) {
    end = put_set_bits(end, word, first_index);
    first_index += 64;
    if (end < indexes + batch_size) continue;
    visit({indexes, end});
    end = indexes;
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
