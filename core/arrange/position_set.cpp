#include "core/arrange/position_set.h"

#include <algorithm>
#include <bit>

namespace hashcut {
namespace {

constexpr unsigned window_bits = 22;

unsigned range_bits(uint64_t size, size_t fan_out) {
  return std::max(window_bits, static_cast<unsigned>(std::bit_width((size - 1) / fan_out)));
}

}  // namespace

PositionSet::Level::Level(const Runtime& runtime, uint64_t first, uint64_t size, size_t fan_out)
    : begin(first), end(first + size), ranges(runtime, fan_out, range_bits(size, fan_out)) {}

PositionSet::PositionSet(const Runtime& runtime, uint64_t bytes)
    : runtime_(runtime), reader_(runtime), window_(uint64_t{1} << window_bits), chunks_(runtime.plan.threads) {
  levels_.emplace_back(runtime, 0, bytes + 1, runtime.plan.fan_out);
}

void PositionSet::load_window(unsigned worker, uint64_t first) {
  window_first_ = first;
  window_.clear();
  while (levels_.size() > 1 && first >= levels_.back().end) levels_.pop_back();
  // A file that has changed may be longer now; the scan reports that.
  if (first >= levels_.back().end) return;
  for (;;) {
    Level& level = levels_.back();
    const unsigned bits = level.ranges.bits();
    const size_t range = (first - level.begin) >> bits;
    if (bits == window_bits)
      return level.ranges.drain(reader_, range, [this](uint64_t offset) { window_.set(offset); });
    Level& narrower = levels_.emplace_back(runtime_, level.begin + (uint64_t{range} << bits), uint64_t{1} << bits,
                                           runtime_.plan.recut_fan_out);
    level.ranges.drain(reader_, range, [&](uint64_t offset) { narrower.ranges.add(worker, {&offset, 1}); });
    narrower.ranges.close();
  }
}

void PositionSet::begin_chunk(unsigned worker, uint64_t from, uint64_t to) {
  ChunkBits& chunk = chunks_.get(worker, runtime_.plan.chunk + 128);
  chunk.first = from / 64 * 64;
  for (uint64_t position = chunk.first; position < to && from < to;) {
    const uint64_t first = position >> window_bits << window_bits;
    if (window_first_ != first) load_window(worker, first);
    const uint64_t words = (std::min(to, first + window_.size()) - position + 63) / 64;
    std::copy_n(&window_.words()[(position - first) / 64], words, &chunk.bits.words()[(position - chunk.first) / 64]);
    position += 64 * words;
  }
}

void PositionSet::contains(unsigned worker, std::span<const uint64_t> positions, uint8_t* answers) {
  const ChunkBits& chunk = *chunks_.find(worker);
  for (const uint64_t position : positions) *answers++ = chunk.bits.test(position - chunk.first);
}

}  // namespace hashcut
