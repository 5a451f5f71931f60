#include "core/probe/repeated_hashes.h"

#include <algorithm>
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
  // A tag of 24 bits, and how often that has come again since another did.
  const uint32_t tag = static_cast<uint32_t>(hash >> 40) << 8, before = seen.load(std::memory_order_relaxed);
  const uint32_t repeats = (before ^ tag) > UINT8_MAX ? 0 : std::min((before ^ tag) + 1, least_repeats.back());
  if (before != (tag | repeats)) seen.store(tag | repeats, std::memory_order_relaxed);
  for (size_t way = 0; way < ways; ++way) {
    const std::atomic_ref slot(held_.as<uint64_t>()[first_slot(hash) + way]);
    uint64_t held = slot.load(std::memory_order_relaxed);
    if (held == 0 && (repeats < least_repeats[way] || hash == 0)) return false;
    if ((held == 0 && slot.compare_exchange_strong(held, hash)) || held == hash) return true;
  }
  return false;
}

void RepeatedHashes::ask(const FilterWindow& window) {
  window.contains({held_.as<uint64_t>(), slots_}, answers_.as<uint8_t>());
}

bool RepeatedHashes::is_present(uint64_t hash) const {
  uint8_t is_present = 0;
  for (size_t slot = first_slot(hash); slot < first_slot(hash) + ways; ++slot) {
    is_present |= held_.as<uint64_t>()[slot] == hash ? answers_.as<uint8_t>()[slot] : uint8_t{0};
  }
  return is_present != 0;
}

}  // namespace hashcut
