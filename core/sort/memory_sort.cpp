// Each item has a 64-bit handle: its offset in the low bits, and above that the first bits of its key in which the
// items differ. Sorting handles is vector work; runs that tie are sorted again on the bits that follow.
#include "core/sort/memory_sort.h"

#include <algorithm>

#include "core/sort/vector_sort.h"

namespace hashcut {
namespace {

constexpr size_t shortest_vector_sort = 6;
constexpr unsigned most_rounds = 24;

}  // namespace

MemorySort::MemorySort(const Runtime& runtime, size_t memory)
    : reader_(runtime), memory_(memory, Buffer::Pages::huge) {}

void MemorySort::sort(Bucket& bucket, uint64_t limit, const Visit& visit) {
  SortItem batch[batch_size];
  if (bucket.entries <= 1) {
    return reader_.drain(bucket, [&](std::string_view item) { visit({&(batch[0] = sort_item_at(item.data())), 1}); });
  }
  const std::span handles(memory_.as<uint64_t>(), bucket.entries);
  items_ = memory_.data() + handles.size_bytes();
  offset_mask_ = low_bits(std::bit_width(bucket.bytes));
  size_t size = 0;
  uint64_t* handle = handles.data();
  reader_.drain(bucket, [&](std::string_view items) {
    for_each_item(items, [&](const char* start, const SortItem&) {
      *handle++ = size + static_cast<size_t>(start - items.data());
    });
    size += items.copy(items_ + size, items.size());
  });
  sort_handles(handles, 0, 0);

  const size_t wanted = std::min<uint64_t>(limit, handles.size());
  for (size_t first = 0; first < wanted; first += batch_size) {
    const size_t count = std::min(batch_size, wanted - first);
    for (size_t i = 0; i < count; ++i) batch[i] = sort_item_at(items_ + (handles[first + i] & offset_mask_));
    visit({batch, count});
  }
}

// The keys agree up to `depth`, counting zeros past their ends.
void MemorySort::sort_handles(std::span<uint64_t> handles, size_t depth, unsigned rounds) const {
  if (handles.size() < shortest_vector_sort || rounds == most_rounds) {
    return std::sort(handles.begin(), handles.end(), [&](uint64_t a, uint64_t b) { return key_of(a) < key_of(b); });
  }
  const Bytes first = key_of(handles[0]);
  size_t common = first.size();
  for (size_t i = 1; i < handles.size() && common > depth; ++i) {
    common = common_prefix(first, key_of(handles[i]), depth, common);
  }
  depth = std::max(depth, common);
  const uint64_t mask = offset_mask_;
  for (uint64_t& handle : handles) handle = (word_at(key_of(handle), depth) & ~mask) | (handle & mask);
  vector_sort(handles);

  const size_t sorted_bytes = static_cast<size_t>(std::countl_zero(mask)) / 8;
  for (size_t start = 0, end = 1; start < handles.size(); start = end++) {
    while (end < handles.size() && (handles[start] ^ handles[end]) <= mask) ++end;
    if (end - start > 1) sort_handles(handles.subspan(start, end - start), depth + sorted_bytes, rounds + 1);
  }
}

}  // namespace hashcut
