// Parquet's split-block Bloom filter. A block is eight 32-bit words, one vector on most machines. The hash's top half
// picks the block, and its bottom half, times eight odd constants, picks one bit in each word.
#include <hashcut/sets/filter_kernels.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hashcut/sets/filter_blocks.cpp"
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

// Each round first lists the hashes that fall in the window, with no branch to mispredict, and then visits their
// blocks while it fetches those further down the list.
template <FilterAction action>
void apply_to_window(const FilterWindow& window, std::span<const uint64_t> hashes, uint8_t* answers) {
  constexpr size_t round = 1024;
  constexpr size_t lookahead = 32;
  const FilterShape shape = FilterShape::blocked(window.shape().blocks());
  const uint64_t first_block = window.first_byte() / FilterShape::block_bytes;
  const uint64_t block_count = window.bytes().size() / FilterShape::block_bytes;
  auto* const data = reinterpret_cast<uint32_t*>(window.bytes().data());
  std::array<uint32_t, round + lookahead> blocks;
  std::array<uint16_t, round> sources;

  for (size_t start = 0; start < hashes.size(); start += round) {
    const auto batch = hashes.subspan(start, std::min(round, hashes.size() - start));
    size_t listed = 0;
    for (size_t i = 0; i < batch.size(); ++i) {
      const uint64_t block = shape.block_of(batch[i]) - first_block;
      blocks[listed] = static_cast<uint32_t>(block);
      sources[listed] = static_cast<uint16_t>(i);
      listed += block < block_count ? 1 : 0;
    }
    std::fill_n(&blocks[listed], lookahead, 0);
    for (size_t i = 0; i < std::min(lookahead, listed); ++i) __builtin_prefetch(data + blocks[i] * words);
    for (size_t i = 0; i < listed; ++i) {
      __builtin_prefetch(data + blocks[i + lookahead] * words);
      const bool present = apply_to_block<action>(data + blocks[i] * words, static_cast<uint32_t>(batch[sources[i]]));
      if constexpr (action != FilterAction::insert) {
        answers[start + sources[i]] = present == (action == FilterAction::contains) ? 1 : 0;
      }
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
