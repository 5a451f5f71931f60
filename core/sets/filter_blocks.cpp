// Parquet's split-block Bloom filter. A block is eight 32-bit words, one vector on most machines. The hash's top half
// picks the block, and its bottom half, times eight odd constants, picks one bit in each word.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/sets/filter_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sets/filter_blocks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

static_assert(std::endian::native == std::endian::little, "a filter's words are little-endian");

constexpr size_t words = FilterShape::block_hashes;
alignas(32) constexpr std::array<uint32_t, words> salts = {0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d,
                                                           0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31};

// Returns whether all of the key's bits were set before.
template <FilterAction action>
HWY_INLINE bool apply_to_block(uint32_t* block, uint32_t hash) {
  const hn::CappedTag<uint32_t, words> tag;
  auto missing = hn::Zero(tag);
  for (size_t word = 0; word < words; word += hn::Lanes(tag)) {
    const auto positions = hn::ShiftRight<27>(hn::Mul(hn::Set(tag, hash), hn::Load(tag, &salts[word])));
    const auto bits = hn::Shl(hn::Set(tag, 1), positions);
    const auto present = hn::LoadU(tag, block + word);
    missing = hn::Or(missing, hn::AndNot(present, bits));
    if constexpr (action != FilterAction::contains) hn::StoreU(hn::Or(present, bits), tag, block + word);
  }
  return hn::AllTrue(tag, hn::Eq(missing, hn::Zero(tag)));
}

// A queue stands between finding a hash's block, which starts its fetch, and visiting it. Hashes join a few at a time
// and with no branch, as it cannot be predicted which of them fall in the window.
template <FilterAction action>
void apply_to_window(const FilterWindow& window, std::span<const uint64_t> hashes, uint8_t* answers) {
  constexpr size_t round = 16;
  constexpr size_t lookahead = 112;
  struct Waiting {
    uint32_t* block;
    size_t index;
  };
  std::array<Waiting, std::bit_ceil(lookahead + round)> queue;
  const FilterShape shape = FilterShape::blocked(window.shape().blocks());
  const uint64_t first_block = window.first_byte() / FilterShape::block_bytes;
  const uint64_t block_count = window.bytes().size() / FilterShape::block_bytes;
  auto* const data = reinterpret_cast<uint32_t*>(window.bytes().data());

  size_t joined = 0;
  size_t visited = 0;
  for (size_t next = 0; next < hashes.size();) {
    for (const size_t end = std::min(next + round, hashes.size()); next < end; ++next) {
      const uint64_t offset = shape.block_of(hashes[next]) - first_block;
      uint32_t* const block = data + std::min(offset, block_count) * words;
      __builtin_prefetch(block);
      queue[joined % queue.size()] = {block, next};
      joined += offset < block_count ? 1 : 0;
    }
    for (const size_t kept = next < hashes.size() ? lookahead : 0; visited + kept < joined; ++visited) {
      const auto [block, index] = queue[visited % queue.size()];
      const bool present = apply_to_block<action>(block, static_cast<uint32_t>(hashes[index]));
      if constexpr (action != FilterAction::insert)
        answers[index] = present == (action == FilterAction::contains) ? 1 : 0;
    }
  }
}

}  // namespace

void apply_action(FilterAction action, const FilterWindow& window, std::span<const uint64_t> hashes, uint8_t* answers) {
  if (action == FilterAction::insert) apply_to_window<FilterAction::insert>(window, hashes, answers);
  if (action == FilterAction::insert_new) apply_to_window<FilterAction::insert_new>(window, hashes, answers);
  if (action == FilterAction::contains) apply_to_window<FilterAction::contains>(window, hashes, answers);
}

// Compiled for each target so that it counts bits with the machine's own instruction.
FilterFill count_used_cells(const FilterWindow& window) {
  const FilterLayout layout = window.shape().layout;
  FilterFill fill;
  for (size_t offset = 0; offset < window.bytes().size(); offset += FilterShape::block_bytes) {
    std::array<uint32_t, words> block;
    std::memcpy(block.data(), &window.bytes()[offset], sizeof block);
    uint64_t product = 1;
    for (uint32_t word : block) {
      if (layout == FilterLayout::counting) word = (word | word >> 1 | word >> 2 | word >> 3) & 0x11111111;
      const uint64_t used = __builtin_popcount(word);
      fill.used_cells += used;
      product *= used;
    }
    if (layout == FilterLayout::blocked) fill.block_products += product;
  }
  return fill;
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(apply_action);
HWY_EXPORT(count_used_cells);

void apply_to_blocks(FilterAction action, const FilterWindow& window, std::span<const uint64_t> hashes,
                     uint8_t* answers) {
  HWY_DYNAMIC_DISPATCH(apply_action)(action, window, hashes, answers);
}

FilterFill measure_fill(const FilterWindow& window) { return HWY_DYNAMIC_DISPATCH(count_used_cells)(window); }

}  // namespace hashcut
#endif
