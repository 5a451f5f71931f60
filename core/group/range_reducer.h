#pragma once

#include <hashcut/sets/two_bit_bitmap.h>

#include <optional>
#include <span>

#include "core/group/query.h"
#include "core/group/range_cutter.h"

namespace hashcut {

// The Numbers of one operand. A range is a list of offsets, and once that has outgrown its bitmap, that too.
struct Ranges {
  explicit Ranges(const Runtime& runtime)
      : lists(runtime, runtime.plan.range_count(), runtime.plan.range_bits),
        bitmaps(runtime.pages, runtime.plan.range_count()) {
    runtime.pages.expect_many_pages();
  }

  uint64_t bytes(size_t range) { return lists.buckets()[range].bytes + bitmaps[range].bytes; }

  RangeCutter lists;
  Buckets bitmaps;  // of blocks: the index of a word, and 64 words from there on
};

// The kernel for ranges: a two-bit bitmap for counts, else bitsets. One worker's.
class RangeReducer {
 public:
  static uint64_t memory_for(const Plan& plan) { return uint64_t{1} << (plan.range_bits - 2); }

  RangeReducer(const Runtime& runtime, const Query& query, unsigned worker);

  // Empties the range, and gives the Numbers that the query keeps in ascending order.
  void reduce(std::span<Ranges* const> operands, size_t range, const IndexBatch& visit);
  // Stores the range again, in the smaller of its two forms.
  void fold(Ranges& operand, size_t range);

 private:
  void load(Ranges& operand, size_t range, Bitset& bits);
  void load(Ranges& operand, size_t range, TwoBitBitmap& counts);
  void load_blocks(Bucket& bucket, std::span<uint64_t> words);
  void reduce_sparse(std::span<Ranges* const> operands, size_t range, const IndexBatch& visit);
  std::span<uint64_t> words() { return counts_ ? counts_->words() : kept_->words(); }

  const Runtime runtime_;
  const Query query_;
  const unsigned worker_;
  const unsigned bits_;
  BucketReader reader_;
  std::optional<TwoBitBitmap> counts_;
  std::optional<Bitset> kept_, other_;
};

}  // namespace hashcut
