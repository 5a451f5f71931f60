#include <hashcut/base/error.h>
#include <hashcut/sets/bloom_filter.h>

#include <algorithm>
#include <array>

#include "core/sets/filter_hash.h"

namespace hashcut {
namespace {

Buffer memory_for(const FilterShape& shape, FilterLayout layout) {
  if (shape.layout != layout || !shape.is_valid()) throw usage_error("the shape does not suit this kind of filter");
  return Buffer(shape.bytes(), Buffer::Pages::huge);
}

// Calls `use` with the hashes of each batch and the index of its first key.
template <typename Use>
void hash_in_batches(std::span<const std::string_view> keys, Use use) {
  std::array<uint64_t, 1024> hashes;
  for (size_t first = 0; first < keys.size(); first += hashes.size()) {
    const auto batch = keys.subspan(first, std::min(hashes.size(), keys.size() - first));
    std::ranges::transform(batch, hashes.begin(), filter_hash);
    use(std::span(hashes).first(batch.size()), first);
  }
}

}  // namespace

template <FilterLayout layout>
BloomFilter<layout>::BloomFilter(const FilterShape& shape)
    : memory_(memory_for(shape, layout)), window_(shape, 0, {memory_.data(), memory_.size()}) {}

template <FilterLayout layout>
bool BloomFilter<layout>::insert(std::string_view key) {
  uint8_t was_new = 0;
  window_.insert_new(std::array{filter_hash(key)}, &was_new);
  return was_new != 0;
}

template <FilterLayout layout>
bool BloomFilter<layout>::contains(std::string_view key) const {
  uint8_t answer = 0;
  window_.contains(std::array{filter_hash(key)}, &answer);
  return answer != 0;
}

template <FilterLayout layout>
bool BloomFilter<layout>::remove(std::string_view key)
  requires(layout == FilterLayout::counting)
{
  return window_.remove(std::array{filter_hash(key)}) != 0;
}

template <FilterLayout layout>
void BloomFilter<layout>::insert(std::span<const std::string_view> keys) {
  hash_in_batches(keys, [&](std::span<const uint64_t> hashes, size_t /*first*/) { window_.insert(hashes); });
}

template <FilterLayout layout>
void BloomFilter<layout>::contains(std::span<const std::string_view> keys, std::span<uint8_t> answers) const {
  if (answers.size() < keys.size()) throw usage_error("there is room for fewer answers than keys");
  hash_in_batches(keys,
                  [&](std::span<const uint64_t> hashes, size_t first) { window_.contains(hashes, &answers[first]); });
}

template <FilterLayout layout>
void BloomFilter<layout>::unite(const BloomFilter& other) {
  window_.unite(bytes_of_same_shape(other));
}

template <FilterLayout layout>
void BloomFilter<layout>::intersect(const BloomFilter& other) {
  window_.intersect(bytes_of_same_shape(other));
}

template <FilterLayout layout>
std::span<const char> BloomFilter<layout>::bytes_of_same_shape(const BloomFilter& other) const {
  if (other.shape() != shape()) throw usage_error("the filters differ in shape; make both with one capacity and rate");
  return other.window_.bytes();
}

template class BloomFilter<FilterLayout::blocked>;
template class BloomFilter<FilterLayout::classic>;
template class BloomFilter<FilterLayout::counting>;

}  // namespace hashcut
