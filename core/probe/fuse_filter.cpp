// The array is filled by peeling. A cell that only one key touches can be set last, to suit that key, so the key is
// taken out, and that frees other cells. When all are out, the cells are set in the reverse order.
#include "core/probe/fuse_filter.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/bytes.h"
#include "core/sets/remix.h"
#include "core/sort/vector_sort.h"

namespace hashcut {
namespace {

constexpr unsigned most_attempts = 100;
constexpr unsigned most_segment_bits = 18;

double log_of(uint64_t keys) { return std::log(static_cast<double>(std::max<uint64_t>(keys, 2))); }

uint32_t segment_for(uint64_t keys) {
  const double bits = std::clamp<double>(log_of(keys) / std::log(2.91) - 0.5, 2, most_segment_bits);
  return uint32_t{1} << static_cast<unsigned>(bits);
}

}  // namespace

FuseShape FuseShape::for_rate(unsigned shard_bits, double fpr) {
  constexpr double rounding = 0.005;  // so that 0.39% means 1 in 256
  const double bits = std::max(std::ceil(-std::log2(fpr) - rounding), 1.0);
  if (!(fpr > 0 && fpr < 1) || bits > FuseFilter::most_fingerprint_bits) {
    throw usage_error(fmt::format("the --fpr of a fuse filter must lie between 2.4e-10 and 1, not {}", fpr));
  }
  return {shard_bits, static_cast<unsigned>(bits)};
}

FuseShape FuseShape::for_bits_per_key(unsigned shard_bits, uint64_t keys, double bits_per_key) {
  if (!(bits_per_key > 0)) throw usage_error(fmt::format("--bits-per-key must be above 0, not {}", bits_per_key));
  const uint64_t in_shard = keys >> shard_bits;
  const double bits =
      bits_per_key * static_cast<double>(in_shard) / static_cast<double>(FuseFilter::cells_for(in_shard));
  return {shard_bits, static_cast<unsigned>(std::clamp<double>(bits, 1, FuseFilter::most_fingerprint_bits))};
}

double FuseShape::fpr() const { return std::exp2(-static_cast<double>(fingerprint_bits)); }

uint64_t FuseShape::bytes(uint64_t keys) const {
  return (FuseFilter::cells_for(keys >> shard_bits) * fingerprint_bits / 8 + sizeof(uint64_t)) << shard_bits;
}

// While the filter is built.
struct FuseFilter::Cell {
  uint32_t keys;     // that touch it
  uint32_t indexes;  // theirs, XORed: that of the last one, once the others are out
};

uint64_t FuseFilter::cells_for(uint64_t keys) {
  const double cells_a_key = std::max(1.075, 0.77 + 0.305 * std::log(600'000) / log_of(keys));
  const uint64_t segment = segment_for(keys);
  const auto segments =
      static_cast<uint64_t>(std::ceil(cells_a_key * static_cast<double>(keys) / static_cast<double>(segment)));
  return std::max<uint64_t>(segments, 4) * segment;
}

FuseFilter::FuseFilter(std::span<uint64_t> hashes, unsigned fingerprint_bits) : bits_(fingerprint_bits) {
  // In this order the keys move along the array, so building stays in the cache.
  std::ranges::transform(hashes, hashes.begin(), remix);
  vector_sort(hashes);
  keys_ = static_cast<uint64_t>(std::unique(hashes.begin(), hashes.end()) - hashes.begin());
  if (keys_ == 0) return;
  segment_ = segment_for(keys_);
  starts_ = static_cast<uint32_t>(cells_for(keys_) / segment_ - 3);
  // The seed does not move a key's first cell, so a crowded stretch is helped only by a longer array.
  for (; seed_ < most_attempts; ++seed_, ++starts_) {
    if (try_to_build(hashes.first(keys_))) return;
  }
  throw Error("the hashes of these keys are too alike for a fuse filter; use the blocked layout");
}

FuseFilter::Probe FuseFilter::probe_of(uint64_t mixed) const {
  const auto first = static_cast<uint32_t>((mixed >> 32) * (uint64_t{starts_} * segment_) >> 32);
  const uint64_t offsets = remix(mixed + seed_);
  const auto later = [&](unsigned step) {
    const auto offset = static_cast<uint32_t>(offsets >> (step - 1) * most_segment_bits) & (segment_ - 1);
    return (first + step * segment_) ^ offset;
  };
  return {{first, later(1), later(2), later(3)}, static_cast<uint32_t>(mixed)};
}

// In two steps, so that the cache misses of the batch overlap.
void FuseFilter::contains(std::span<const FuseFilter> shards, std::span<const uint64_t> hashes, uint8_t* answers) {
  const int shift = 63 - std::countr_zero(shards.size());
  Probe probes[batch_capacity];
  for (size_t i = 0; i < hashes.size(); ++i) {
    const FuseFilter& filter = shards[hashes[i] >> 1 >> shift];
    if (filter.keys_ == 0) continue;
    probes[i] = filter.probe_of(remix(hashes[i]));
    for (const uint64_t cell : probes[i].cells) __builtin_prefetch(filter.array_.data() + cell * filter.bits_ / 8);
  }
  for (size_t i = 0; i < hashes.size(); ++i) {
    const FuseFilter& filter = shards[hashes[i] >> 1 >> shift];
    answers[i] = filter.keys_ != 0 && filter.mismatch(probes[i]) == 0 ? 1 : 0;
  }
}

uint32_t FuseFilter::mismatch(const Probe& probe) const {
  uint64_t sum = probe.fingerprint;
  for (const uint64_t cell : probe.cells) sum ^= load<uint64_t>(array_.data() + cell * bits_ / 8) >> cell * bits_ % 8;
  return static_cast<uint32_t>(sum & low_bits(bits_));
}

bool FuseFilter::try_to_build(std::span<const uint64_t> mixed) {
  const Buffer scratch((cell_count() + size_t{1}) * (sizeof(Cell) + sizeof(uint32_t)), Buffer::Pages::huge);
  auto* const cells = scratch.as<Cell>();
  auto* const order = reinterpret_cast<uint32_t*>(cells + cell_count());
  for (uint32_t index = 0; index < mixed.size(); ++index) {
    for (const uint32_t cell : probe_of(mixed[index]).cells) {
      ++cells[cell].keys;
      cells[cell].indexes ^= index;
    }
  }
  if (peel(mixed, cells, order) < mixed.size()) return false;

  array_ = Buffer(uint64_t{cell_count()} * bits_ / 8 + sizeof(uint64_t));
  for (size_t left = mixed.size(); left > 0; --left) {
    const uint64_t cell = order[left - 1];
    const uint64_t value = mismatch(probe_of(mixed[cells[cell].indexes]));
    char* const word = array_.data() + cell * bits_ / 8;
    store(word, load<uint64_t>(word) | value << cell * bits_ % 8);
  }
  return true;
}

// Returns how many keys came out, and lists the cell by which each did. That cell keeps its key's index. Behind that
// list, `order` is the queue of cells that have been left with one key.
size_t FuseFilter::peel(std::span<const uint64_t> mixed, Cell* cells, uint32_t* order) const {
  size_t queued = 0;
  const auto queue_if_free = [&](uint32_t cell) {
    order[queued] = cell;
    queued += cells[cell].keys == 1 ? 1 : 0;
  };
  for (uint32_t cell = 0; cell < cell_count(); ++cell) queue_if_free(cell);
  size_t peeled = 0;
  for (size_t next = 0; next < queued; ++next) {
    const uint32_t free_cell = order[next];
    if (cells[free_cell].keys == 0) continue;
    const uint32_t index = cells[free_cell].indexes;
    order[peeled++] = free_cell;
    for (const uint32_t cell : probe_of(mixed[index]).cells) {
      --cells[cell].keys;
      cells[cell].indexes ^= index;
      queue_if_free(cell);
    }
    cells[free_cell].indexes = index;
  }
  return peeled;
}

}  // namespace hashcut
