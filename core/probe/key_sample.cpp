#include "core/probe/key_sample.h"

#include <algorithm>

#include "core/sets/key_hash.h"

namespace hashcut {
namespace {

// Fixed, so that the same input gives the same estimate.
constexpr uint64_t seed = 0x243f6a8885a308d3;
constexpr size_t slot_count = 4 * KeySample::most_keys;

}  // namespace

void KeySample::take(unsigned worker, const KeyBatch& batch) {
  batch.for_each_lane([&](const auto& lane) {
    uint64_t room[batch_capacity];
    hash_keys(lane, seed, room);
    const std::span hashes(room, lane.size);
    operands_ == 0 ? sketches_.get(worker, most_keys).add(hashes) : mark(hashes);
  });
}

void KeySample::end_operand() {
  if (operands_++ == 0) draw();
}

void KeySample::draw() {
  sketches_.for_each([&](const DistinctSketch& sketch) { first_.add(sketch); });
  sketches_.clear();
  sample_ = first_.sample();
  slots_.resize(slot_count);
  holders_ = std::vector<std::atomic<uint8_t>>(sample_.hashes.size());
  for (size_t place = 0; place < sample_.hashes.size(); ++place) {
    size_t slot = sample_.hashes[place] % slot_count;
    while (slots_[slot] != 0) slot = (slot + 1) % slot_count;
    slots_[slot] = static_cast<uint16_t>(place + 1);
    holders_[place] = 1;
  }
}

void KeySample::mark(std::span<const uint64_t> hashes) {
  if (sample_.hashes.empty()) return;
  for (const uint64_t hash : hashes) {
    if (hash > sample_.hashes.back()) continue;
    for (size_t slot = hash % slot_count; slots_[slot] != 0; slot = (slot + 1) % slot_count) {
      const size_t place = slots_[slot] - 1;
      if (sample_.hashes[place] != hash) continue;
      if (holders_[place] == operands_) holders_[place] = operands_ + 1;
      break;
    }
  }
}

uint64_t KeySample::survivors() const {
  return static_cast<uint64_t>(std::count(holders_.begin(), holders_.end(), operands_));
}

}  // namespace hashcut
