// Sorting byte items that are all in memory.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace hashcut {

// Puts the offsets of the items (see sort_item.h) in the order of their keys. `items` is padded.
void sort_items(std::string_view items, std::span<uint64_t> offsets);

}  // namespace hashcut
