#include "core/sort/sorter.h"

#include <algorithm>
#include <utility>

#include "core/sort/memory_sort.h"
#include "core/sort/splitters.h"
#include "core/spill/bucket_writer.h"

namespace hashcut {
namespace {

// With its handles, this much stays in the CPU's cache.
constexpr uint64_t best_bucket_size = 512 * kibibyte;

}  // namespace

// Buckets for successive ranges of keys, and the way into them.
class Sorter::Distribution {
 public:
  Distribution(const Runtime& runtime, Splitters splitters)
      : splitters_(std::move(splitters)),
        buckets_(runtime.pages, splitters_.buckets()),
        writers_(runtime.plan.threads) {}

  Buckets& buckets() { return buckets_; }

  void put(unsigned worker, std::string_view items) {
    BucketWriter& writer = writers_.get(worker, buckets_, worker);
    Bytes keys[batch_size], wholes[batch_size];
    uint32_t targets[batch_size];
    for (const char* at = items.data(); at != items.data() + items.size();) {
      size_t count = 0;
      for (; count < batch_size && at != items.data() + items.size(); ++count) {
        const SortItem item = sort_item_at(at);
        keys[count] = item.key;
        wholes[count] = between(at, item.end());
        at = item.end();
      }
      splitters_.classify({keys, count}, targets);
      for (size_t i = 0; i < count; ++i) {
        if (wholes[i].size() > writer.capacity()) {
          writer.put_pieces(targets[i], {wholes[i]});
        } else {
          writer.put(targets[i], wholes[i].size(), [&](char* to) { return put_padded(to, wholes[i]); });
        }
      }
    }
  }

  // `window` is the start of the item's key.
  void put_long(unsigned worker, Bytes window, std::initializer_list<Bytes> pieces) {
    uint32_t target = 0;
    splitters_.classify({&window, 1}, &target);
    writers_.get(worker, buckets_, worker).put_pieces(target, pieces);
  }

  void close() {
    writers_.for_each([](BucketWriter& writer) { writer.close(); });
    writers_.clear();
  }

  // Nothing more can be put, and the pivot's memory is free for sorting.
  void forget_splitters() { splitters_ = {}; }

 private:
  Splitters splitters_;
  Buckets buckets_;
  PerWorker<BucketWriter> writers_;
};

struct Sorter::Draining {
  Emitter& emitter;
  uint64_t left;
  const Print& print;
};

void Sorter::Writer::flush() { sorter_.items_->put(worker_, {staged_, std::exchange(size_, 0)}); }

void Sorter::Writer::add_long(Rank rank, Bytes key, Bytes payload) {
  char* const head_end = put_head(staged_, rank, key, payload);
  const Bytes window = between(head_end - 1 - rank.width, head_end + key.copy(head_end, Splitters::window_size));
  sorter_.items_->put_long(worker_, window, {between(staged_, head_end), key, payload});
}

Sorter::Sorter(const Runtime& runtime)
    : runtime_(runtime), items_(std::make_unique<Distribution>(runtime, Splitters())), writers_(runtime.plan.threads) {}

Sorter::~Sorter() = default;

void Sorter::close() {
  writers_.for_each([](Writer& writer) { writer.flush(); });
  items_->close();
}

void Sorter::sample_is_in(double share) {
  close();
  Bucket& all = items_->buckets()[0];
  const auto expected = static_cast<uint64_t>(static_cast<double>(all.bytes) / share);
  if (items_->buckets().size() > 1 || expected < 4 * best_bucket_size || all.entries < 64) return;
  items_ = spread(all, expected, false);
}

// Moves the items of `bucket` to as many buckets as suit `bytes`.
std::unique_ptr<Sorter::Distribution> Sorter::spread(Bucket& bucket, uint64_t bytes, bool with_pivot) {
  const Plan& plan = runtime_.plan;
  const size_t count = std::clamp<uint64_t>(bytes / best_bucket_size, 4, plan.fan_out);
  std::unique_ptr<Distribution> parts;
  {
    BucketReader reader(runtime_);
    parts = std::make_unique<Distribution>(runtime_, Splitters(reader, bucket, count, with_pivot));
  }
  run_workers(plan.workers_with(2 * bucket.longest), [&](unsigned worker) {
    BucketReader(runtime_).drain(bucket, [&](std::string_view items) { parts->put(worker, items); });
  });
  parts->close();
  if (with_pivot) parts->forget_splitters();
  return parts;
}

void Sorter::drain(Emitter& emitter, uint64_t limit, const Print& print) {
  // Everything is a fair sample of itself.
  sample_is_in(1);
  if (items_->buckets().bytes() == 0) return;
  runtime_.monitor.begin_phase("sorting", items_->buckets().bytes());
  Draining draining{emitter, limit, print};
  drain(items_->buckets(), draining);
}

void Sorter::drain(Buckets& buckets, Draining& draining) {
  const Plan& plan = runtime_.plan;
  const uint64_t longest = buckets.longest();
  const unsigned workers = plan.workers_with(3 * longest + 2 * best_bucket_size);
  const auto fits = [&](const Bucket& bucket) {
    return bucket.entries <= 1 || MemorySort::memory_for(bucket) + longest <= plan.workspace / workers;
  };
  for (size_t first = 0; first < buckets.size() && draining.left > 0;) {
    size_t end = first;
    for (uint64_t items = 0; end < buckets.size() && items < draining.left && fits(buckets[end]); ++end) {
      items += buckets[end].entries;
    }
    if (end > first) {
      sort_each(buckets, first, end, workers, draining);
    } else {
      ++runtime_.monitor.recuts;
      drain(spread(buckets[end], buckets[end].bytes, true)->buckets(), draining);
      ++end;
    }
    first = end;
  }
}

void Sorter::sort_each(Buckets& buckets, size_t first, size_t end, unsigned workers, Draining& draining) {
  std::vector<uint64_t> limits;
  uint64_t memory = 0;
  for (size_t i = first; i < end; ++i) {
    limits.push_back(std::min(draining.left, buckets[i].entries));
    draining.left -= limits.back();
    if (buckets[i].entries > 1) memory = std::max(memory, MemorySort::memory_for(buckets[i]));
  }
  PerWorker<MemorySort> sorts(workers);
  run_in_turns(workers, end - first, [&](unsigned worker, size_t task, Turn& turn) {
    ResultWriter& writer = draining.emitter.writer(worker);
    writer.set_turn(&turn);
    sorts.get(worker, runtime_, memory).sort(buckets[first + task], limits[task], [&](std::span<const SortItem> items) {
      draining.print(writer, items);
    });
    writer.set_turn(nullptr);
  });
}

}  // namespace hashcut
