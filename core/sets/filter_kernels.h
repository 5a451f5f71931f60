// The loops behind FilterWindow, which checks their arguments.
#pragma once

#include <hashcut/sets/filter_window.h>

#include <cstdint>
#include <span>

namespace hashcut {

enum class FilterAction { insert, insert_new, contains };

// `answers` is not used by FilterAction::insert.
void apply_to_blocks(FilterAction action, const FilterWindow& window, std::span<const uint64_t> hashes,
                     uint8_t* answers);
void apply_to_cells(FilterAction action, const FilterWindow& window, std::span<const uint64_t> hashes,
                    uint8_t* answers);
// For a whole classic filter, which other threads may insert into meanwhile.
void insert_beside_others(const FilterWindow& window, std::span<const uint64_t> hashes);
uint64_t remove_from_counters(const FilterWindow& window, std::span<const uint64_t> hashes);
FilterFill measure_fill(const FilterWindow& window);

}  // namespace hashcut
