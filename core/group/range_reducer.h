// The kernel for ranges of Numbers. A range is loaded into a two-bit bitmap if keys are counted, and otherwise into a
// bitset for each operand; reading the bits back gives the keys in ascending order. A range with few keys is sorted
// instead.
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

// One worker's.
class RangeReducer {
 public:
  static uint64_t memory_for(const Plan& plan) { return uint64_t{1} << (plan.range_bits - 2); }

  RangeReducer(const Runtime& runtime, const Query& query, unsigned worker);

  // Empties the range. `next` then gives the Numbers that the query keeps.
  void open(std::span<Ranges* const> operands, size_t range);
  std::optional<AnyRows> next();

  // Stores the range again, in the smaller of its two forms.
  void fold(Ranges& operand, size_t range);

 private:
  void load(Ranges& operand, size_t range, Bitset& bits);
  void load(Ranges& operand, size_t range, TwoBitBitmap& counts);
  void load_blocks(Bucket& bucket, std::span<uint64_t> words);
  std::span<const uint32_t> sort_sparse(std::span<Ranges* const> operands, size_t range);
  std::span<uint64_t> words() { return counts_ ? counts_->words() : kept_->words(); }

  const Runtime runtime_;
  const Query query_;
  const unsigned worker_;
  const unsigned bits_;
  BucketReader reader_;
  std::optional<TwoBitBitmap> counts_;
  std::optional<Bitset> kept_, other_;

  // What is left to give of the open range: sorted offsets, or counters that become bits a piece at a time, or bits.
  std::span<const uint32_t> offsets_left_;
  std::span<const uint64_t> counters_left_, bits_left_;
  Number first_ = 0;  // what offset 0, or the first bit left, stands for
  uint64_t chosen_[1024];
  Number batch_[batch_capacity];
};

}  // namespace hashcut
