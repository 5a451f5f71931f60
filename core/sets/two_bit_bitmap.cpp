#include <hashcut/sets/two_bit_bitmap.h>

#include "core/sets/set_bits.h"

namespace hashcut {

TwoBitBitmap::TwoBitBitmap(uint64_t size) : size_(size), bits_((size + 63) / 64 * 128) {}

void TwoBitBitmap::for_each_batch(unsigned least, unsigned most, const IndexBatch& visit) const {
  uint64_t chosen[1024];
  std::span<const uint64_t> pairs = bits_.words();
  for (uint64_t first = 0; !pairs.empty(); first += 64 * std::size(chosen)) {
    list_set_bits(take_counters(pairs, least, most, chosen), first, visit);
  }
}

}  // namespace hashcut
