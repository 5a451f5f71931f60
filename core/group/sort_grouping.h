// Grouping by external sorting, the rival of hash cutting. Rows go to buckets for ranges of keys, whose bounds the
// first rows give. Each bucket is sorted in memory, where equal keys become neighbours and are merged. It is made of
// the sorter's parts, but unlike the sorter it takes any number of equal keys.
#pragma once

#include <memory>

#include "core/base/row_sink.h"
#include "core/group/query.h"
#include "core/sort/byte_items.h"

namespace hashcut {

// The calls are those of Grouping.
class SortGrouping {
 public:
  SortGrouping(const Runtime& runtime, const Query& query);
  ~SortGrouping();

  void take(unsigned worker, const AnyRows& rows, size_t operand);
  bool wants_pause() const;
  void pause();
  uint64_t bytes() const;

  // Gives the rows in key order, with Bytes for keys, and does not finish the sink.
  void reduce(RowSink& sink);

 private:
  struct Ranges;

  std::unique_ptr<Ranges> spread(Bucket& bucket, uint64_t bytes, bool must_divide);
  void reduce(Buckets& buckets, RowSink& sink);
  void reduce_each(Buckets& buckets, size_t first, size_t end, unsigned workers, RowSink& sink);
  void reduce_large(Bucket& bucket, RowSink& sink);
  void reduce_one_key(Bucket& bucket, RowSink& sink);

  const Runtime runtime_;
  ByteItems items_;
  Keep keep_;
  std::unique_ptr<Ranges> ranges_;
  bool is_spread_ = false;
};

}  // namespace hashcut
