#include "core/group/range_reducer.h"

#include <algorithm>
#include <utility>

#include "core/base/rows.h"
#include "core/sets/set_bits.h"
#include "core/sort/vector_sort.h"

namespace hashcut {
namespace {

constexpr size_t block_words = 64;
constexpr size_t block_size = 8 * (1 + block_words);
// With fewer keys than one in this many, sorting them is faster than clearing and reading a bitmap.
constexpr uint64_t sparse_share = 160;
constexpr unsigned operand_bits = 6;

bool is_empty(std::span<const uint64_t> block) {
  return std::ranges::all_of(block, [](uint64_t word) { return word == 0; });
}

}  // namespace

RangeReducer::RangeReducer(const Runtime& runtime, const Query& query, unsigned worker)
    : runtime_(runtime), query_(query), worker_(worker), bits_(runtime.plan.range_bits), reader_(runtime) {
  if (query.state.count) {
    counts_.emplace(uint64_t{1} << bits_);
  } else {
    kept_.emplace(uint64_t{1} << bits_);
    other_.emplace(uint64_t{1} << bits_);
  }
}

void RangeReducer::load_blocks(Bucket& bucket, std::span<uint64_t> words) {
  std::ranges::fill(words, 0);
  reader_.drain(bucket, [&](std::string_view blocks) {
    for (size_t at = 0; at < blocks.size(); at += block_size) {
      std::memcpy(&words[hashcut::load<uint64_t>(&blocks[at])], &blocks[at + 8], 8 * block_words);
    }
  });
}

void RangeReducer::load(Ranges& operand, size_t range, Bitset& bits) {
  load_blocks(operand.bitmaps[range], bits.words());
  operand.lists.drain(reader_, range, [&bits](uint64_t offset) { bits.set(offset); });
}

void RangeReducer::load(Ranges& operand, size_t range, TwoBitBitmap& counts) {
  load_blocks(operand.bitmaps[range], counts.words());
  operand.lists.drain(reader_, range, [&counts](uint64_t offset) { counts.increment(offset); });
}

void RangeReducer::open(std::span<Ranges* const> operands, size_t range) {
  first_ = uint64_t{range} << bits_;
  uint64_t listed = 0, folded = 0;
  for (Ranges* operand : operands) {
    listed += operand->lists.buckets()[range].entries;
    folded += operand->bitmaps[range].entries;
  }
  if (folded == 0 && listed * sparse_share < uint64_t{1} << bits_) {
    offsets_left_ = sort_sparse(operands, range);
  } else if (counts_) {
    load(*operands[0], range, *counts_);
    counters_left_ = counts_->words();
  } else {
    load(*operands[0], range, *kept_);
    for (size_t operand = 1; operand < operands.size(); ++operand) {
      load(*operands[operand], range, *other_);
      if ((query_.keep.in_all >> operand & 1) != 0) *kept_ &= *other_;
      if ((query_.keep.in_none >> operand & 1) != 0) *kept_ -= *other_;
    }
    bits_left_ = kept_->words();
  }
}

std::optional<AnyRows> RangeReducer::next() {
  size_t size = std::min(batch_size, offsets_left_.size());
  for (size_t i = 0; i < size; ++i) batch_[i] = first_ + offsets_left_[i];
  offsets_left_ = offsets_left_.subspan(size);
  while (size == 0) {
    if (bits_left_.empty())
      bits_left_ = take_counters(counters_left_, query_.keep.least_count, query_.keep.most_count, chosen_);
    if (bits_left_.empty()) return std::nullopt;
    size = take_set_bits(bits_left_, first_, batch_);
  }
  return Rows<Number>(batch_, {size});
}

// Sorts the offsets of all operands together, in the memory of the bitmap, and leaves those that the query keeps.
std::span<const uint32_t> RangeReducer::sort_sparse(std::span<Ranges* const> operands, size_t range) {
  auto* const begin = reinterpret_cast<uint32_t*>(words().data());
  uint32_t* end = begin;
  for (size_t operand = 0; operand < operands.size(); ++operand) {
    operands[operand]->lists.drain(reader_, range, [&end, operand](uint64_t offset) {
      *end++ = static_cast<uint32_t>(offset << operand_bits | operand);
    });
  }
  vector_sort({begin, end});
  *end = UINT32_MAX;

  // Where one key ends and the next begins cannot be predicted, so nothing here branches on it.
  const Keep keep = query_.keep;
  uint32_t* kept = begin;
  uint64_t count = 0, held_by = 0;
  for (const uint32_t* entry = begin; entry != end; ++entry) {
    ++count;
    held_by |= uint64_t{1} << (*entry & low_bits(operand_bits));
    const bool last = entry[0] >> operand_bits != entry[1] >> operand_bits;
    *kept = *entry >> operand_bits;
    kept += held_by & last & keep.passes(count, held_by);
    count *= !last;
    held_by *= !last;
  }
  return {begin, kept};
}

void RangeReducer::fold(Ranges& operand, size_t range) {
  counts_ ? load(operand, range, *counts_) : load(operand, range, *kept_);
  const std::span<const uint64_t> bitmap = words();
  size_t blocks = 0;
  for (size_t first = 0; first < bitmap.size(); first += block_words)
    blocks += !is_empty(bitmap.subspan(first, block_words));
  const bool as_list = count_set_bits(bitmap) * operand.lists.entry_size() * (counts_ ? 2 : 1) < blocks * block_size;

  Buckets folded(runtime_.pages, 1);
  BucketWriter writer(folded, worker_);
  const IndexBatch list = [&](std::span<uint64_t> offsets) {
    writer.put_low_bits(offsets, bits_, operand.lists.entry_size());
  };
  if (!as_list) {
    for (uint64_t first = 0; first < bitmap.size(); first += block_words) {
      if (is_empty(bitmap.subspan(first, block_words))) continue;
      writer.put_pieces(0, {{reinterpret_cast<const char*>(&first), 8},
                            {reinterpret_cast<const char*>(&bitmap[first]), 8 * block_words}});
    }
  } else if (counts_) {
    for (unsigned least = 1; least <= TwoBitBitmap::many; ++least)
      counts_->for_each_batch(least, TwoBitBitmap::many, list);
  } else {
    kept_->for_each_batch(list);
  }
  writer.close();
  (as_list ? operand.lists.buckets() : operand.bitmaps).swap(range, folded[0]);
}

}  // namespace hashcut
