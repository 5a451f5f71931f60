#include "core/probe/repeated_hashes.h"

#include <bit>

namespace hashcut {

RepeatedHashes::RepeatedHashes(size_t memory)
    : slots_(std::bit_floor(memory / (2 * sizeof(uint64_t)))),
      held_(slots_ * sizeof(uint64_t)),
      seen_(slots_ * sizeof(uint32_t)),
      answers_(slots_) {}

// An empty slot has the hash 0, so that one is never admitted.
bool RepeatedHashes::admits(uint64_t hash) {
  const std::atomic_ref seen(seen_.as<uint32_t>()[hash & (slots_ - 1)]);
  const auto tag = static_cast<uint32_t>(hash >> 32);
  const bool is_repeat = seen.load(std::memory_order_relaxed) == tag;
  if (!is_repeat) seen.store(tag, std::memory_order_relaxed);
  for (uint64_t& way : std::span(held_.as<uint64_t>() + first_slot(hash), ways)) {
    const std::atomic_ref slot(way);
    uint64_t held = slot.load(std::memory_order_relaxed);
    if (held == 0 && (!is_repeat || hash == 0)) return false;
    if ((held == 0 && slot.compare_exchange_strong(held, hash)) || held == hash) return true;
  }
  return false;
}

void RepeatedHashes::ask(const FilterWindow& window) {
  window.contains({held_.as<uint64_t>(), slots_}, answers_.as<uint8_t>());
}

bool RepeatedHashes::is_present(uint64_t hash) const {
  bool is_present = false;
  for (size_t slot = first_slot(hash); slot < first_slot(hash) + ways; ++slot) {
    is_present |= (held_.as<uint64_t>()[slot] == hash) & (answers_.as<uint8_t>()[slot] != 0);
  }
  return is_present;
}

}  // namespace hashcut
