// Sorting numbers in memory.
#pragma once

#include <cstdint>
#include <span>

#include "core/base/rows.h"

namespace hashcut {

// Highway's vectorised quicksort, ascending.
void vector_sort(std::span<uint32_t> values);
void vector_sort(std::span<uint64_t> values);
void vector_sort(std::span<Uint128> values);

}  // namespace hashcut
