#pragma once

#include <hashcut/memory/buffer.h>

#include <cstddef>
#include <cstdint>

namespace hashcut {

// A set of ranges of addresses of one family. Add them all, seal it, then ask from any thread.
template <typename Value>
class AddressRanges {
 public:
  struct Range {
    Value first, last;
  };

  // Only what is used of `memory` becomes resident. The caller keeps `bytes()` within it.
  explicit AddressRanges(size_t memory) : memory_(memory + sizeof(Range)) {}

  void add(Range range) { memory_.as<Range>()[size_++] = range; }
  size_t bytes() const { return size_ * sizeof(Range); }
  void seal();
  bool contains(Value value) const;

 private:
  Buffer memory_;
  size_t size_ = 0;
};

}  // namespace hashcut
