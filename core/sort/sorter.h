// The one external sort. It distributes rather than merges: a sample gives the bounds between buckets, each item goes
// to the bucket of its range, and each bucket is sorted in memory. So every step is parallel and the output needs no
// merge. A bucket that is too large for that is cut again in the same way.
//
// `Items` is ByteItems or NumberItems. It says how a row lies in a bucket, and has two parts:
//
//     Distributor   puts rows, or the items of another bucket, into the buckets that it has chosen from a sample
//     MemorySort    opens a bucket, and gives its first rows in batches
#pragma once

#include <memory>

#include "core/base/row_sink.h"
#include "core/sort/byte_items.h"
#include "core/sort/number_items.h"

namespace hashcut {

// No two rows may be equal in both rank and key.
template <typename Items>
class Sorter {
 public:
  Sorter(const Runtime& runtime, const Items& items);
  ~Sorter();

  void add(unsigned worker, const AnyRows& rows);

  // The rest is for when no worker is running.

  // Says that the rows so far are a random sample, about `share` of all. The others then go straight to their
  // buckets, which saves a pass.
  void sample_is_in(double share);
  // Gives the first `limit` rows in order, and does not finish the sink.
  void drain(RowSink& sink, uint64_t limit = UINT64_MAX);

 private:
  struct Distribution;

  std::unique_ptr<Distribution> spread(Bucket& bucket, uint64_t bytes, bool must_divide);
  void drain(Buckets& buckets, RowSink& sink, uint64_t& limit);
  void sort_each(Buckets& buckets, size_t first, size_t end, unsigned workers, RowSink& sink, uint64_t& limit);

  const Runtime runtime_;
  const Items items_;
  std::unique_ptr<Distribution> rows_;
};

// For rows with payloads, whose keys have been composed to sort as they should.
inline constexpr ByteItems payloads_by_key{.order = Order::key, .payloads = true};

// Gives `take` the rows in order, one batch at a time, while other workers sort what comes next.
using SerialTake = std::function<void(unsigned worker, const Rows<Bytes>&)>;
void drain_serially(Sorter<ByteItems>& sorter, const SerialTake& take);

}  // namespace hashcut
