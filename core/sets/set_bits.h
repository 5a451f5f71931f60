// Reading bitmaps with the CPU's bit-counting instructions.
#pragma once

#include <hashcut/sets/bitset.h>

namespace hashcut {

uint64_t count_set_bits(std::span<const uint64_t> words);

// Writes `first_index` plus the index of each set bit, until about a batch is full, and returns how many. `words` and
// `first_index` move past what has been listed. `indexes` has room for batch_capacity.
size_t take_set_bits(std::span<const uint64_t>& words, uint64_t& first_index, uint64_t* indexes);
// The same for all of them.
void list_set_bits(std::span<const uint64_t> words, uint64_t first_index, const IndexBatch& visit);

// Takes as many of a TwoBitBitmap's words as `room` allows off `pairs`. Returns a bit for each of their counters, which
// is set if that is from `least` to `most` and not 0.
std::span<const uint64_t> take_counters(std::span<const uint64_t>& pairs, uint64_t least, uint64_t most,
                                        std::span<uint64_t> room);

}  // namespace hashcut
