#pragma once

#include <cstdint>
#include <span>

namespace hashcut {

// Highway's vectorised quicksort, ascending.
void vector_sort(std::span<uint32_t> values);
void vector_sort(std::span<uint64_t> values);

}  // namespace hashcut
