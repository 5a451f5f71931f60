#include "core/group/sort_grouping.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/base/per_worker.h"
#include "core/base/workers.h"

namespace hashcut {
namespace {

constexpr uint64_t cached_bucket_size = 512 * kibibyte;

// Turns sorted rows into one for each key. The last key of a batch stays open, as the next batch may have more of it.
class NeighbourMerger {
 public:
  NeighbourMerger(const State& state, Keep keep) : state_(state), keep_(keep), start_(state.start()) {}

  // With `is_one_key` nothing is compared, so earlier keys need not be valid any more.
  void add(const Rows<Bytes>& rows, bool is_one_key) {
    uint64_t* states[batch_capacity];
    for (size_t i = 0; i < rows.size; ++i) {
      if (size_ == 0 || (!is_one_key && keys_[size_ - 1] != rows.keys[i])) states_[size_++] = start_;
      keys_[size_ - 1] = rows.keys[i];
      states[i] = states_[size_ - 1].data();
    }
    state_.merge(rows, {all_indexes.data(), rows.size}, states);
  }

  bool is_empty() const { return size_ == 0; }

  // The rows that are kept, of all keys or of all but the open one.
  Rows<Bytes> take(bool is_end) {
    const size_t closed = is_end ? size_ : size_ - 1;
    const uint64_t* kept[batch_capacity];
    size_t count = 0;
    for (size_t i = 0; i < closed; ++i) {
      room_.keys[count] = keys_[i];
      kept[count] = states_[i].data();
      count += keep_.passes(states_[i][0], states_[i][state_.operands_word()]);
    }
    const Rows<Bytes> rows(room_.keys, state_.unpack({kept, count}, room_));
    keys_[0] = keys_[size_ - 1];
    states_[0] = states_[size_ - 1];
    size_ -= closed;
    return rows;
  }

 private:
  using Words = std::array<uint64_t, State::most_words>;

  const State state_;
  const Keep keep_;
  const Words start_;
  size_t size_ = 0;
  Bytes keys_[batch_capacity];
  Words states_[batch_capacity];
  RowBuffer<Bytes> room_;
};

// One worker's.
struct SortReducer {
  SortReducer(const Runtime& runtime, const ByteItems& items, Keep keep, size_t memory)
      : sort(items, runtime, memory), merger(items.state, keep) {}

  std::optional<AnyRows> next() {
    for (;;) {
      const std::optional<AnyRows> sorted = sort.next();
      if (sorted) merger.add(std::get<Rows<Bytes>>(*sorted), false);
      if (merger.is_empty()) return std::nullopt;
      if (const Rows<Bytes> rows = merger.take(!sorted); rows.size > 0) return rows;
    }
  }

  ByteItems::MemorySort sort;
  NeighbourMerger merger;
};

}  // namespace

struct SortGrouping::Ranges {
  Ranges(const Runtime& runtime, ByteItems::Distributor chosen)
      : distributor(std::move(chosen)), buckets(runtime.pages, distributor->buckets()), writers(runtime.plan.threads) {}

  BucketWriter& writer(unsigned worker) { return writers.get(worker, buckets, worker); }
  void close() {
    writers.for_each([](BucketWriter& each) { each.close(); });
    writers.clear();
  }

  std::optional<ByteItems::Distributor> distributor;
  Buckets buckets;
  PerWorker<BucketWriter> writers;
};

SortGrouping::SortGrouping(const Runtime& runtime, const Query& query)
    : runtime_(runtime), items_{Order::key, query.key_type, query.state}, keep_(query.keep) {
  if ((keep_.in_all | keep_.in_none) != 0) {
    items_.state.operands = true;
    keep_.in_all |= 1;
  }
  ranges_ = std::make_unique<Ranges>(runtime, ByteItems::Distributor(items_));
  runtime.pages.expect_many_pages();
}

SortGrouping::~SortGrouping() = default;

void SortGrouping::take(unsigned worker, const AnyRows& any_rows, size_t operand) {
  if (operand == 0) return ranges_->distributor->put_rows(ranges_->writer(worker), any_rows);
  // A later operand adds its bit, and leaves the rest of the state as it is.
  const auto put = [&](auto rows) {
    ColumnBuffer neutral;
    items_.state.for_each_field([&]<typename Merge>(Merge, auto* room) { std::fill_n(room, rows.size, Merge::start); },
                                neutral);
    std::fill_n(neutral.operands, rows.size, uint64_t{1} << operand);
    static_cast<Columns&>(rows) = items_.state.columns_in(neutral, rows.size);
    ranges_->distributor->put_rows(ranges_->writer(worker), rows);
  };
  std::visit(put, any_rows);
}

// The sample is read twice more, so it is a small part of the pool.
bool SortGrouping::wants_pause() const {
  return !is_spread_ && ranges_->buckets.written >= std::min(runtime_.plan.pool_bytes() / 8, 16 * mebibyte);
}

void SortGrouping::pause() {
  is_spread_ = true;
  ranges_->close();
  const Needs& needs = runtime_.plan.needs;
  const uint64_t expected = needs.input_bytes ? *needs.input_bytes * needs.operands : UINT64_MAX;
  ranges_ = spread(ranges_->buckets[0], expected, false);
}

uint64_t SortGrouping::bytes() const { return ranges_->buckets.written; }

auto SortGrouping::spread(Bucket& bucket, uint64_t bytes, bool must_divide) -> std::unique_ptr<Ranges> {
  const size_t count = std::clamp<uint64_t>(bytes / cached_bucket_size, 4, runtime_.plan.fan_out);
  std::unique_ptr<Ranges> parts;
  {
    BucketReader reader(runtime_);
    parts = std::make_unique<Ranges>(runtime_, ByteItems::Distributor(items_, reader, bucket, count, must_divide));
  }
  run_workers(runtime_.plan.workers_with(2 * bucket.longest), [&](unsigned worker) {
    BucketReader(runtime_).drain(
        bucket, [&](std::string_view items) { parts->distributor->put_items(parts->writer(worker), items); });
  });
  parts->close();
  if (must_divide) parts->distributor.reset();
  return parts;
}

void SortGrouping::reduce(RowSink& sink) {
  ranges_->close();
  if (const uint64_t bytes = ranges_->buckets.bytes(); !is_spread_ && bytes > 4 * cached_bucket_size) {
    ranges_ = spread(ranges_->buckets[0], bytes, false);
  }
  runtime_.monitor.buckets = ranges_->buckets.size();
  runtime_.monitor.begin_phase("grouping", ranges_->buckets.bytes());
  reduce(ranges_->buckets, sink);
}

void SortGrouping::reduce(Buckets& buckets, RowSink& sink) {
  const Plan& plan = runtime_.plan;
  const uint64_t longest = buckets.longest();
  const unsigned workers = plan.workers_with(3 * longest + 2 * cached_bucket_size);
  const auto fits = [&](const Bucket& bucket) {
    return bucket.entries <= 1 || ByteItems::MemorySort::memory_for(bucket) + longest <= plan.workspace / workers;
  };
  for (size_t first = 0; first < buckets.size();) {
    size_t end = first;
    while (end < buckets.size() && fits(buckets[end])) ++end;
    if (end > first) reduce_each(buckets, first, end, workers, sink);
    if (end < buckets.size()) reduce_large(buckets[end], sink);
    first = end + 1;
  }
}

void SortGrouping::reduce_each(Buckets& buckets, size_t first, size_t end, unsigned workers, RowSink& sink) {
  uint64_t memory = 0;
  for (size_t i = first; i < end; ++i) memory = std::max(memory, ByteItems::MemorySort::memory_for(buckets[i]));
  PerWorker<SortReducer> reducers(workers);
  const auto open = [&](unsigned worker, size_t task) {
    Bucket& bucket = buckets[first + task];
    reducers.get(worker, runtime_, items_, keep_, memory).sort.open(bucket, bucket.entries);
  };
  give_in_order(workers, end - first, open, [&](unsigned worker) { return reducers.find(worker)->next(); }, sink);
}

// Splitters that must divide a bucket fail only if it has one key.
void SortGrouping::reduce_large(Bucket& bucket, RowSink& sink) {
  ++runtime_.monitor.recuts;
  const uint64_t entries = bucket.entries;
  const auto parts = spread(bucket, bucket.bytes, true);
  for (size_t i = 0; i < parts->buckets.size(); ++i) {
    if (parts->buckets[i].entries == entries) return reduce_one_key(parts->buckets[i], sink);
  }
  reduce(parts->buckets, sink);
}

// It is merged a page at a time.
void SortGrouping::reduce_one_key(Bucket& bucket, RowSink& sink) {
  const ByteItems::Distributor undivided(items_);
  const uint64_t memory = bucket.longest + 8 * runtime_.pages.page_size();
  const auto reducer = std::make_unique<SortReducer>(runtime_, items_, keep_, memory);
  BucketReader(runtime_).drain(bucket, [&](std::string_view items) {
    Buckets piece(runtime_.pages, 1);
    BucketWriter writer(piece, 0);
    undivided.put_items(writer, items);
    writer.close();
    reducer->sort.open(piece[0], piece[0].entries);
    while (const auto rows = reducer->sort.next()) reducer->merger.add(std::get<Rows<Bytes>>(*rows), true);
  });
  if (const Rows<Bytes> rows = reducer->merger.take(true); rows.size > 0) sink.take(0, rows);
  sink.end_turn(0);
}

}  // namespace hashcut
