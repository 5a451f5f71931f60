#include "core/group/range_reducer.h"

#include <algorithm>
#include <utility>

#include "core/base/entries.h"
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
  if (query.counts) {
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

void RangeReducer::reduce(std::span<Ranges* const> operands, size_t range, const IndexBatch& visit) {
  if (operands[0]->bytes(range) == 0) return;
  const IndexBatch visit_offsets = [&](std::span<uint64_t> offsets) {
    const uint64_t first = uint64_t{range} << bits_;
    for (uint64_t& offset : offsets) offset += first;
    visit(offsets);
  };
  uint64_t listed = 0, folded = 0;
  for (Ranges* operand : operands) {
    listed += operand->lists.buckets()[range].entries;
    folded += operand->bitmaps[range].entries;
  }
  if (folded == 0 && listed * sparse_share < uint64_t{1} << bits_) return reduce_sparse(operands, range, visit_offsets);

  if (counts_) {
    load(*operands[0], range, *counts_);
    const auto capped = [](uint64_t count) {
      return static_cast<unsigned>(std::min<uint64_t>(count, TwoBitBitmap::many));
    };
    return counts_->for_each_batch(capped(query_.least), capped(query_.most), visit_offsets);
  }
  load(*operands[0], range, *kept_);
  for (Ranges* operand : operands.subspan(1)) {
    load(*operand, range, *other_);
    query_.most == 0 ? * kept_ -= * other_ : * kept_ &= *other_;
  }
  kept_->for_each_batch(visit_offsets);
}

void RangeReducer::reduce_sparse(std::span<Ranges* const> operands, size_t range, const IndexBatch& visit) {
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
  const Query query = query_;
  uint64_t batch[batch_size];
  size_t size = 0;
  uint64_t count = 0, held_by = 0;
  for (const uint32_t* entry = begin; entry != end; ++entry) {
    count += query.counts;
    held_by += (*entry & low_bits(operand_bits)) == held_by;
    const bool last = entry[0] >> operand_bits != entry[1] >> operand_bits;
    const uint64_t value = count + held_by - 1;
    batch[size] = *entry >> operand_bits;
    size += last & (held_by != 0) & (value >= query.least) & (value <= query.most);
    count *= !last;
    held_by *= !last;
    if (size == batch_size) visit({batch, std::exchange(size, 0)});
  }
  if (size > 0) visit({batch, size});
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
