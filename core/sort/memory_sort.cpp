// Each item has a 64-bit handle: its offset in the low bits, and above that the first bits of its key in which the
// items differ. Sorting handles is vector work; runs that tie are sorted again on the bits that follow.
#include "core/sort/memory_sort.h"

#include <algorithm>

#include "core/sort/sort_item.h"
#include "core/sort/vector_sort.h"

namespace hashcut {
namespace {

constexpr size_t shortest_vector_sort = 6;
constexpr unsigned most_rounds = 24;

struct Handles {
  Bytes key_of(uint64_t handle) const { return sort_item_at(items + (handle & offset_mask)).key; }
  void sort(std::span<uint64_t> handles, size_t depth, unsigned rounds) const;

  const char* items;
  uint64_t offset_mask;
};

// The keys agree up to `depth`, counting zeros past their ends.
void Handles::sort(std::span<uint64_t> handles, size_t depth, unsigned rounds) const {
  if (handles.size() < shortest_vector_sort || rounds == most_rounds) {
    return std::sort(handles.begin(), handles.end(), [&](uint64_t a, uint64_t b) { return key_of(a) < key_of(b); });
  }
  const Bytes first = key_of(handles[0]);
  size_t common = first.size();
  for (size_t i = 1; i < handles.size() && common > depth; ++i) {
    common = common_prefix(first, key_of(handles[i]), depth, common);
  }
  depth = std::max(depth, common);
  const uint64_t mask = offset_mask;
  for (uint64_t& handle : handles) handle = (word_at(key_of(handle), depth) & ~mask) | (handle & mask);
  vector_sort(handles);

  const size_t sorted_bytes = static_cast<size_t>(std::countl_zero(mask)) / 8;
  for (size_t start = 0, end = 1; start < handles.size(); start = end++) {
    while (end < handles.size() && (handles[start] ^ handles[end]) <= mask) ++end;
    if (end - start > 1) sort(handles.subspan(start, end - start), depth + sorted_bytes, rounds + 1);
  }
}

}  // namespace

void sort_items(std::string_view items, std::span<uint64_t> offsets) {
  const uint64_t offset_mask = low_bits(std::bit_width(items.size()));
  Handles{items.data(), offset_mask}.sort(offsets, 0, 0);
  for (uint64_t& handle : offsets) handle &= offset_mask;
}

}  // namespace hashcut
