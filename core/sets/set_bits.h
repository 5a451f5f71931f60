// Reading bitmaps with the CPU's bit-counting instructions.
#pragma once

#include <hashcut/sets/bitset.h>

namespace hashcut {

uint64_t count_set_bits(std::span<const uint64_t> words);

// Gives `first_index` plus the index of each set bit, in batches of at most batch_capacity.
void list_set_bits(std::span<const uint64_t> words, uint64_t first_index, const IndexBatch& visit);

}  // namespace hashcut
