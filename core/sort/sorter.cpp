#include "core/sort/sorter.h"

#include <algorithm>

#include "core/base/per_worker.h"
#include "core/base/workers.h"

namespace hashcut {
namespace {

// With what sorting it takes, this much stays in the CPU's cache.
constexpr uint64_t best_bucket_size = 512 * kibibyte;

}  // namespace

// Buckets for successive ranges of keys, and the way into them.
template <typename Items>
struct Sorter<Items>::Distribution {
  Distribution(const Runtime& runtime, typename Items::Distributor chosen)
      : distributor(std::move(chosen)), buckets(runtime.pages, distributor->buckets()), writers(runtime.plan.threads) {}

  BucketWriter& writer(unsigned worker) { return writers.get(worker, buckets, worker); }
  void close() {
    writers.for_each([](BucketWriter& each) { each.close(); });
    writers.clear();
  }

  std::optional<typename Items::Distributor> distributor;
  Buckets buckets;
  PerWorker<BucketWriter> writers;
};

template <typename Items>
Sorter<Items>::Sorter(const Runtime& runtime, const Items& items)
    : runtime_(runtime),
      items_(items),
      rows_(std::make_unique<Distribution>(runtime, typename Items::Distributor(items))) {}

template <typename Items>
Sorter<Items>::~Sorter() = default;

template <typename Items>
void Sorter<Items>::add(unsigned worker, const AnyRows& rows) {
  if (columns_of(rows).size > 0) rows_->distributor->put_rows(rows_->writer(worker), rows);
}

template <typename Items>
void Sorter<Items>::sample_is_in(double share) {
  rows_->close();
  Bucket& all = rows_->buckets[0];
  const auto expected = static_cast<uint64_t>(static_cast<double>(all.bytes) / share);
  if (rows_->buckets.size() > 1 || expected < 4 * best_bucket_size || all.entries < 64) return;
  rows_ = spread(all, expected, false);
}

// Moves the items of `bucket` to as many buckets as suit `bytes`. To be sure that none gets them all, the distributor
// may hold a key in memory.
template <typename Items>
auto Sorter<Items>::spread(Bucket& bucket, uint64_t bytes, bool must_divide) -> std::unique_ptr<Distribution> {
  const Plan& plan = runtime_.plan;
  const size_t count = std::clamp<uint64_t>(bytes / best_bucket_size, 4, plan.fan_out);
  std::unique_ptr<Distribution> parts;
  {
    BucketReader reader(runtime_);
    parts = std::make_unique<Distribution>(runtime_,
                                           typename Items::Distributor(items_, reader, bucket, count, must_divide));
  }
  run_workers(plan.workers_with(2 * bucket.longest), [&](unsigned worker) {
    BucketReader(runtime_).drain(
        bucket, [&](std::string_view items) { parts->distributor->put_items(parts->writer(worker), items); });
  });
  parts->close();
  if (must_divide) parts->distributor.reset();
  return parts;
}

template <typename Items>
void Sorter<Items>::drain(RowSink& sink, uint64_t limit) {
  // Everything is a fair sample of itself.
  sample_is_in(1);
  if (rows_->buckets.bytes() == 0) return;
  runtime_.monitor.begin_phase("sorting", rows_->buckets.bytes());
  drain(rows_->buckets, sink, limit);
}

template <typename Items>
void Sorter<Items>::drain(Buckets& buckets, RowSink& sink, uint64_t& limit) {
  const Plan& plan = runtime_.plan;
  const uint64_t longest = buckets.longest();
  const unsigned workers = plan.workers_with(3 * longest + 2 * best_bucket_size);
  // An item is at most a key and its record, and the workspace holds two of those.
  const auto fits = [&](const Bucket& bucket) {
    return bucket.entries <= 1 || Items::MemorySort::memory_for(bucket) + longest <= plan.workspace / workers;
  };
  for (size_t first = 0; first < buckets.size() && limit > 0;) {
    size_t end = first;
    for (uint64_t items = 0; end < buckets.size() && items < limit && fits(buckets[end]); ++end) {
      items += buckets[end].entries;
    }
    if (end > first) {
      sort_each(buckets, first, end, workers, sink, limit);
    } else {
      ++runtime_.monitor.recuts;
      drain(spread(buckets[end], buckets[end].bytes, true)->buckets, sink, limit);
      ++end;
    }
    first = end;
  }
}

template <typename Items>
void Sorter<Items>::sort_each(Buckets& buckets, size_t first, size_t end, unsigned workers, RowSink& sink,
                              uint64_t& limit) {
  std::vector<uint64_t> limits;
  uint64_t memory = 0;
  for (size_t i = first; i < end; ++i) {
    limits.push_back(std::min(limit, buckets[i].entries));
    limit -= limits.back();
    memory = std::max(memory, Items::MemorySort::memory_for(buckets[i]));
  }
  PerWorker<typename Items::MemorySort> sorts(workers);
  const auto open = [&](unsigned worker, size_t task) {
    sorts.get(worker, items_, runtime_, memory).open(buckets[first + task], limits[task]);
  };
  give_in_order(workers, end - first, open, [&](unsigned worker) { return sorts.find(worker)->next(); }, sink);
}

template class Sorter<ByteItems>;
template class Sorter<NumberItems>;

void drain_serially(Sorter<ByteItems>& sorter, const SerialTake& take) {
  struct Sink : RowSink {
    explicit Sink(const SerialTake& taker) : take_rows(taker) {}
    void take(unsigned worker, const AnyRows& rows) override { take_rows(worker, std::get<Rows<Bytes>>(rows)); }
    bool take_early(unsigned /*worker*/, const AnyRows& /*rows*/) override { return false; }

    const SerialTake& take_rows;
  } sink(take);
  sorter.drain(sink);
}

}  // namespace hashcut
