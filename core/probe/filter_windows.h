// A blocked filter's blocks follow the top bits of the hash, and so do buckets that were cut with `filter_seed`. So a
// filter of any size is built or asked one window at a time, each with its own few buckets, and in the CPU's cache.
#pragma once

#include <hashcut/memory/buffer.h>
#include <hashcut/sets/filter_window.h>

#include <functional>
#include <utility>

#include "core/keys/key_bytes.h"
#include "core/memory/plan.h"
#include "core/sets/key_hash.h"

namespace hashcut {

// The hashes that a filter knows these keys by.
template <typename Key>
std::span<uint64_t> filter_hashes_of(const Rows<Key>& rows, KeyType type, uint64_t* hashes) {
  KeySpeller speller(type);
  hash_keys(speller.spell(rows), filter_seed, hashes);
  return {hashes, rows.size};
}

// A whole filter in memory.
class ResidentFilter {
 public:
  explicit ResidentFilter(const FilterShape& shape)
      : memory_(shape.bytes(), Buffer::Pages::huge), window_(shape, 0, {memory_.data(), memory_.size()}) {}

  FilterWindow& window() { return window_; }

  template <typename Key>
  void contains(const Rows<Key>& rows, KeyType type, uint8_t* answers) const {
    uint64_t hashes[batch_capacity];
    window_.contains(filter_hashes_of(rows, type, hashes), answers);
  }

 private:
  Buffer memory_;
  FilterWindow window_;
};

// Whether the filter can be worked on in windows, or fits in one.
bool filter_fits(const Plan& plan, const FilterShape& shape);
// Throws unless it does.
void check_filter_fits(const Plan& plan, const FilterShape& shape);

// Gives successive cleared windows, in the resident share and half the workspace.
void for_each_window(const Plan& plan, const FilterShape& shape, const std::function<void(FilterWindow&)>& visit);

// The first and the end of the buckets that may hold hashes for the window.
std::pair<size_t, size_t> buckets_for(const FilterWindow& window, size_t fan_out);

}  // namespace hashcut
