// Bloom filters in memory:
//
//   hashcut::BlockedBloomFilter seen(1'000'000, 0.01);
//   if (seen.insert(url)) crawl(url);
#pragma once

#include <hashcut/memory/buffer.h>
#include <hashcut/sets/filter_window.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace hashcut {

// A set that never forgets a key, and takes some strangers for keys. Its bytes are those of a filter file's body.
// It can be moved but not copied. Threads may share the const calls.
template <FilterLayout layout>
class BloomFilter {
 public:
  // Holds `capacity` distinct keys at a false-positive rate of `fpr`.
  BloomFilter(uint64_t capacity, double fpr) : BloomFilter(FilterShape::for_rate(layout, capacity, fpr)) {}
  explicit BloomFilter(const FilterShape& shape);

  // Returns whether the key was surely absent.
  bool insert(std::string_view key);
  bool contains(std::string_view key) const;
  // Undoes one insertion, or returns false if the key is surely absent. Removing a key that was never inserted can
  // make others seem absent. A counter that reached 15 stays there.
  bool remove(std::string_view key)
    requires(layout == FilterLayout::counting);

  // Faster than a key at a time, once the filter outgrows the cache. `answers` has a byte for each key.
  void insert(std::span<const std::string_view> keys);
  void contains(std::span<const std::string_view> keys, std::span<uint8_t> answers) const;

  // The shapes must be equal. An intersection holds the common keys, at a higher rate than if built from them.
  void unite(const BloomFilter& other);
  void intersect(const BloomFilter& other);

  // These read the whole filter.
  double current_fpr() const { return shape().current_fpr(window_.fill()); }
  uint64_t estimated_keys() const { return shape().estimated_keys(window_.fill()); }

  const FilterShape& shape() const { return window_.shape(); }
  // For the bytes, and for keys that are already hashed.
  FilterWindow& window() { return window_; }
  const FilterWindow& window() const { return window_; }

 private:
  std::span<const char> bytes_of_same_shape(const BloomFilter& other) const;

  Buffer memory_;
  FilterWindow window_;
};

using BlockedBloomFilter = BloomFilter<FilterLayout::blocked>;
using ClassicBloomFilter = BloomFilter<FilterLayout::classic>;
using CountingBloomFilter = BloomFilter<FilterLayout::counting>;

}  // namespace hashcut
