#include <fmt/format.h>
#include <hashcut/base/error.h>
#include <hashcut/sets/filter_shape.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/text.h"

namespace hashcut {
namespace {

constexpr uint64_t prefixes = uint64_t{1} << 32;  // values of the hash's half that picks a block

uint64_t most_blocks(FilterLayout layout) { return layout == FilterLayout::blocked ? prefixes : uint64_t{1} << 42; }

uint64_t cells_per_block(FilterLayout layout) { return layout == FilterLayout::counting ? 64 : 256; }

unsigned clamp_hashes(double hashes) {
  return static_cast<unsigned>(std::clamp<double>(hashes, 1, FilterShape::most_hashes));
}

// A block with i keys has the rate (1 - (31/32)^i)^8, and i follows a Poisson law with the mean `load`. This is the
// mean of that rate to the given power. The crowded blocks are why the classic formula is too hopeful here.
double block_rate_moment(double load, int power) {
  if (load > 700) return 1;  // true to eight digits, and exp(-load) would underflow
  const int most_keys = static_cast<int>(load + 12 * std::sqrt(load)) + 40;
  double chance = std::exp(-load);
  double clear = 1;
  double sum = 0;
  for (int keys = 1; keys <= most_keys; ++keys) {
    chance *= load / keys;
    clear *= 31.0 / 32;
    sum += chance * std::pow(1 - clear, 8 * power);
  }
  return sum;
}

// Each block owns a whole number of prefixes, so in a filter of many gigabytes the loads differ noticeably.
double blocked_fpr(uint64_t blocks, double keys) {
  const uint64_t narrow = prefixes / blocks;
  const auto share_of_wide = static_cast<double>(prefixes % blocks * (narrow + 1)) / prefixes;
  const double prefix_load = keys / prefixes;
  return (1 - share_of_wide) * block_rate_moment(prefix_load * static_cast<double>(narrow), 1) +
         share_of_wide * block_rate_moment(prefix_load * static_cast<double>(narrow + 1), 1);
}

// Whether twice `fpr` lies five standard deviations beyond the rate that `keys` are expected to give.
bool is_steady(const FilterShape& shape, uint64_t keys, double fpr) {
  // Half full, the logarithm of a classic filter's rate deviates by 0.55 k / sqrt(m).
  if (shape.layout != FilterLayout::blocked) return shape.cells >= uint64_t{16} * shape.hashes * shape.hashes;
  const auto blocks = static_cast<double>(shape.blocks());
  const double load = static_cast<double>(keys) / blocks;
  const double mean = block_rate_moment(load, 1);
  const double variance = std::max(block_rate_moment(load, 2) - mean * mean, 0.0);
  return mean + 5 * std::sqrt(variance / blocks) <= 2 * fpr;
}

// One block more than the most if none is enough.
FilterShape smallest_shape(FilterLayout layout, unsigned hashes, uint64_t capacity, double fpr) {
  uint64_t too_few = 0;
  uint64_t enough = most_blocks(layout) + 1;
  while (too_few + 1 < enough) {
    const uint64_t blocks = (too_few + enough) / 2;
    const FilterShape shape{layout, blocks * cells_per_block(layout), hashes};
    (shape.predicted_fpr(capacity) <= fpr && is_steady(shape, capacity, fpr) ? enough : too_few) = blocks;
  }
  return {layout, enough * cells_per_block(layout), hashes};
}

Error too_large(FilterLayout layout, uint64_t capacity, const std::string& demand) {
  return usage_error(
      fmt::format("no filter of up to {} gives a capacity of {} at {}; lower --capacity or raise --fpr{}",
                  format_size(most_blocks(layout) * FilterShape::block_bytes), capacity, demand,
                  layout == FilterLayout::blocked ? ", or use --layout classic" : ""));
}

void refuse_fuse(FilterLayout layout) {
  if (layout == FilterLayout::fuse)
    throw usage_error("the fuse layout is for intersect --approx and compare; use blocked or classic");
}

}  // namespace

FilterShape FilterShape::for_rate(FilterLayout layout, uint64_t capacity, double fpr) {
  refuse_fuse(layout);
  if (!(fpr > 0 && fpr < 1)) throw usage_error(fmt::format("--fpr must lie between 0 and 1, not {}", fpr));
  const auto with_hashes = [&](double count) { return smallest_shape(layout, clamp_hashes(count), capacity, fpr); };
  // The textbook's k = log2(1/p) is seldom whole.
  const double ideal = -std::log2(fpr);
  const FilterShape shape =
      layout == FilterLayout::blocked
          ? with_hashes(block_hashes)
          : std::ranges::min(with_hashes(std::floor(ideal)), with_hashes(std::ceil(ideal)), {}, &FilterShape::cells);
  if (!shape.is_valid()) throw too_large(layout, capacity, fmt::format("a rate of {}", fpr));
  return shape;
}

FilterShape FilterShape::for_bits_per_key(FilterLayout layout, uint64_t capacity, double bits_per_key) {
  refuse_fuse(layout);
  if (!(bits_per_key > 0)) throw usage_error(fmt::format("--bits-per-key must be above 0, not {}", bits_per_key));
  const auto keys = static_cast<double>(std::max<uint64_t>(capacity, 1));
  const double needed = std::max(std::ceil(keys * bits_per_key / (block_bytes * 8)), 1.0);
  if (needed > static_cast<double>(most_blocks(layout))) {
    throw too_large(layout, capacity, fmt::format("{} bits a key", bits_per_key));
  }
  const uint64_t size = static_cast<uint64_t>(needed) * cells_per_block(layout);
  if (layout == FilterLayout::blocked) return {layout, size, block_hashes};
  return {layout, size, clamp_hashes(std::round(static_cast<double>(size) / keys * std::numbers::ln2))};
}

bool FilterShape::is_valid() const {
  if (layout == FilterLayout::fuse) return false;
  const bool hashes_fit =
      layout == FilterLayout::blocked ? hashes == block_hashes : hashes >= 1 && hashes <= most_hashes;
  return hashes_fit && cells != 0 && cells % cells_per_block(layout) == 0 && blocks() <= most_blocks(layout);
}

double FilterShape::predicted_fpr(uint64_t keys) const {
  const auto count = static_cast<double>(keys);
  const bool is_blocked = layout == FilterLayout::blocked;
  const double by_cells = is_blocked ? blocked_fpr(blocks(), count)
                                     : std::pow(-std::expm1(-count * hashes / static_cast<double>(cells)), hashes);
  // A stranger also passes if it shares with a key all the bits of the hash that count.
  const double by_hash = -std::expm1(-count / (is_blocked ? static_cast<double>(blocks()) * 0x1p32 : 0x1p64));
  return by_cells + (1 - by_cells) * by_hash;
}

double FilterShape::current_fpr(const FilterFill& fill) const {
  if (layout == FilterLayout::blocked) {
    return static_cast<double>(fill.block_products) / 0x1p40 / static_cast<double>(blocks());  // 32^8
  }
  return std::pow(static_cast<double>(fill.used_cells) / static_cast<double>(cells), hashes);
}

uint64_t FilterShape::estimated_keys(const FilterFill& fill) const {
  const auto size = static_cast<double>(cells);
  const auto used = static_cast<double>(std::min(fill.used_cells, cells - 1));
  return std::llround(-size / hashes * std::log1p(-used / size));
}

}  // namespace hashcut
