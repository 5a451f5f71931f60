#include "core/probe/filter_shards.h"

#include <hashcut/base/error.h>

#include <algorithm>
#include <bit>

#include "core/base/workers.h"
#include "core/sort/vector_sort.h"

namespace hashcut {
namespace {

constexpr uint64_t gathered_bytes_a_key = 12;  // its hash, and room for repeats
constexpr uint64_t bytes_a_key = gathered_bytes_a_key + FilterShards::filter_bytes_a_key;

// Calls `visit` with each batch of the rows in `from`, which came from that bucket of the cutter, and their hashes.
template <typename Key, typename Visit>
void drain_rows(BucketReader& reader, const HashCutter<Key>& cutter, size_t bucket, Bucket& from, Visit visit) {
  const std::function<void(const Rows<Key>&)> take = [&](const Rows<Key>& rows) {
    uint64_t hashes[batch_capacity];
    hash_keys(rows, filter_seed, hashes);
    visit(rows, std::span(hashes, rows.size));
  };
  reader.drain(from, [&](std::string_view bytes) { cutter.read(bucket, bytes, take); });
}

}  // namespace

// The other half of the workspace is for the longest key that waits.
uint64_t FilterShards::most_keys_in(const Plan& plan) { return std::min(most_keys, plan.workspace / 2 / bytes_a_key); }

unsigned FilterShards::bits_for(uint64_t total, uint64_t most) {
  return total == 0 ? 0 : static_cast<unsigned>(std::bit_width((total - 1) / most));
}

FilterShards::Worker::Worker(const Runtime& runtime, unsigned worker)
    : index(worker), reader(runtime), gathered(most_keys_in(runtime.plan) * gathered_bytes_a_key) {}

FilterShards::FilterShards(const Runtime& runtime, FilterHashes& hashes, unsigned shard_bits)
    : runtime_(runtime), shard_bits_(shard_bits), hashes_(hashes.cutter()) {}

void FilterShards::for_each(const std::function<void(size_t, std::span<uint64_t>)>& visit) {
  walk([&](Worker& worker, size_t shard, std::span<const Share> shares) { visit(shard, gather(worker, shares)); });
}

void FilterShards::answer(PendingLookups<Bytes>& lookups, const std::function<FilterTest(std::span<uint64_t>)>& build,
                          const PendingLookups<Bytes>::Answer& answer) {
  lookups.grouping().finish();
  lookups_ = &lookups.grouping().cutters().texts;
  walk([&](Worker& worker, size_t /*shard*/, std::span<const Share> shares) {
    const FilterTest contains = build(gather(worker, shares));
    const auto ask = [&](const Rows<Bytes>& rows, std::span<const uint64_t> hashes) {
      uint8_t present[batch_capacity];
      contains(hashes, present);
      answer(worker.index, rows, present);
    };
    for (const Share& share : shares) drain_rows(worker.reader, *lookups_, share.bucket, *share.lookups, ask);
  });
}

void FilterShards::walk(const Visit& visit) {
  const Plan& plan = runtime_.plan;
  const bool has_lookups = lookups_ != nullptr;
  runtime_.monitor.begin_phase(has_lookups ? "probing" : "building",
                               hashes_.buckets().bytes() + (has_lookups ? lookups_->buckets().bytes() : 0));
  std::vector<Share> shares;
  shares.reserve(hashes_.buckets().size());
  for (size_t bucket = 0; bucket < hashes_.buckets().size(); ++bucket) {
    shares.push_back({bucket, &hashes_.buckets()[bucket], has_lookups ? &lookups_->buckets()[bucket] : nullptr});
  }
  const unsigned bits = std::min<unsigned>(shard_bits_, std::countr_zero(shares.size()));
  const size_t each = shares.size() >> bits;
  const unsigned count =
      plan.workers_with(most_keys_in(plan) * bytes_a_key + (has_lookups ? 2 * lookups_->buckets().longest() : 0));
  PerWorker<Worker> workers(count);
  run_tasks(count, size_t{1} << bits, [&](unsigned worker, size_t prefix) {
    descend(workers.get(worker, runtime_, worker), std::span(shares).subspan(prefix * each, each), prefix, bits, visit);
  });
}

// `shares` have all the hashes that start with the `bits` bits of `prefix`. A bucket that holds several shards is cut.
void FilterShards::descend(Worker& worker, std::span<const Share> shares, size_t prefix, unsigned bits,
                           const Visit& visit) {
  if (bits == shard_bits_) return visit(worker, prefix, shares);
  const Share& whole = shares.front();
  const unsigned more = std::min<unsigned>(shard_bits_ - bits, std::countr_zero(runtime_.plan.recut_fan_out));
  const auto cut = [&](const auto& cutter, Bucket& from, Buckets& parts) {
    BucketWriter writer(parts, worker.index);
    drain_rows(worker.reader, cutter, whole.bucket, from, [&](const auto& rows, std::span<uint64_t> hashes) {
      for (uint64_t& hash : hashes) hash <<= bits;
      write_rows(writer, cutter.format(), rows, hashes.data(), more);
    });
    writer.close();
  };
  Buckets hashes(runtime_.pages, size_t{1} << more), lookups(runtime_.pages, hashes.size());
  cut(hashes_, *whole.hashes, hashes);
  if (lookups_ != nullptr) cut(*lookups_, *whole.lookups, lookups);
  ++runtime_.monitor.recuts;
  for (size_t part = 0; part < hashes.size(); ++part) {
    const Share share{whole.bucket, &hashes[part], &lookups[part]};
    descend(worker, {&share, 1}, prefix << more | part, bits + more, visit);
  }
}

std::span<uint64_t> FilterShards::gather(Worker& worker, std::span<const Share> shares) {
  auto* const first = worker.gathered.as<uint64_t>();
  const size_t room = worker.gathered.size() / sizeof(uint64_t);
  size_t size = 0;
  const auto add = [&](const Rows<Number>& /*rows*/, std::span<const uint64_t> hashes) {
    if (size + hashes.size() > room) {
      vector_sort({first, size});
      size = static_cast<size_t>(std::unique(first, first + size) - first);
      // Chance never fills a shard this far, but chosen keys could.
      if (size > room * 5 / 6)
        throw Error("the hashes of these keys are too alike for this layout; use the blocked one");
    }
    std::ranges::copy(hashes, first + size);
    size += hashes.size();
  };
  for (const Share& share : shares) drain_rows(worker.reader, hashes_, share.bucket, *share.hashes, add);
  return {first, size};
}

}  // namespace hashcut
