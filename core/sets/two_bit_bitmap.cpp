#include <hashcut/sets/two_bit_bitmap.h>

#include <algorithm>

#include "core/sets/set_bits.h"

namespace hashcut {

TwoBitBitmap::TwoBitBitmap(uint64_t size) : size_(size), bits_((size + 63) / 64 * 128) {}

void TwoBitBitmap::for_each_batch(unsigned least, unsigned most, const IndexBatch& visit) const {
  const auto wanted = [&](unsigned count) { return least <= count && count <= most ? ~uint64_t{0} : 0; };
  const uint64_t ones = wanted(1), twos = wanted(2), threes = wanted(many);
  const std::span<const uint64_t> pairs = bits_.words();
  uint64_t chosen[1024];
  for (size_t first = 0; first < pairs.size() / 2; first += std::size(chosen)) {
    const size_t count = std::min(std::size(chosen), pairs.size() / 2 - first);
    for (size_t i = 0; i < count; ++i) {
      const uint64_t low = pairs[2 * (first + i)], high = pairs[2 * (first + i) + 1];
      chosen[i] = (low & ~high & ones) | (~low & high & twos) | (low & high & threes);
    }
    list_set_bits({chosen, count}, first * 64, visit);
  }
}

}  // namespace hashcut
