#include "core/group/sieve.h"

#include <algorithm>
#include <atomic>

#include "core/base/workers.h"
#include "core/sets/key_hash.h"
#include "core/spill/bucket_reader.h"

namespace hashcut {
namespace {

// A byte a key lets 3% of the others through. More would stop few more, and miss the CPU's cache more often.
constexpr uint64_t bytes_for_key = 1;
// With fewer than two bits a key, most would pass.
constexpr uint64_t most_keys_in_byte = 4;

// Open pages hold little, so some full ones must fit beside them. Under a small limit, the pool is most of the room.
size_t pages_kept(const Plan& plan) {
  const uint64_t all_pages = plan.pool_pages + plan.needs.temp_limit / plan.page_size;
  const size_t spared = std::min<uint64_t>(plan.pool_pages * 3 / 4, all_pages / 3);
  return std::clamp(plan.open_pages() * 5 / 4, plan.pool_pages - spared, plan.pool_pages);
}

}  // namespace

uint64_t Sieve::most_keys(const Plan& plan) {
  return (plan.pool_pages - pages_kept(plan)) * plan.page_size * most_keys_in_byte;
}

Sieve::Sieve(const Runtime& runtime, uint64_t keys)
    : runtime_(runtime),
      loan_(std::in_place, runtime.pages, keys * bytes_for_key, pages_kept(runtime.plan)),
      memory_(loan_->memory()) {}

bool Sieve::can_hold(uint64_t keys) const { return keys < memory_.size() * most_keys_in_byte; }

void Sieve::reset(uint64_t keys) {
  const uint64_t bytes = std::min<uint64_t>(memory_.size(), keys * bytes_for_key + 64);
  words_ = {reinterpret_cast<uint64_t*>(memory_.data()), bytes / sizeof(uint64_t)};
  bits_for_key_ = static_cast<unsigned>(std::clamp<uint64_t>(1 + 4 * bytes / (keys + 1), 2, 4));
  seed_ = random_seed();
  const size_t workers = runtime_.plan.threads;
  run_workers(runtime_.plan.threads, [&](size_t worker) {
    std::fill(words_.data() + words_.size() * worker / workers, words_.data() + words_.size() * (worker + 1) / workers,
              0);
  });
}

// A few keys at a time, so that their words arrive while the next are hashed.
void Sieve::locate(const Rows<Bytes>& rows, uint64_t** words, uint64_t* bits) const {
  constexpr size_t step = 16;
  const std::span<uint64_t> all = words_;
  const uint64_t third = bits_for_key_ >= 3, fourth = bits_for_key_ >= 4;
  for (size_t first = 0; first < rows.size; first += step) {
    const size_t end = std::min(first + step, rows.size);
    hash_keys(Rows<Bytes>(rows.keys + first, {end - first}), seed_, bits + first);
    for (size_t i = first; i < end; ++i) {
      const uint64_t hash = bits[i];
      words[i] = &all[static_cast<size_t>(Uint128{hash} * all.size() >> 64)];
      __builtin_prefetch(words[i]);
      bits[i] = uint64_t{1} << (hash & 63) | uint64_t{1} << (hash >> 6 & 63) | third << (hash >> 12 & 63) |
                fourth << (hash >> 18 & 63);
    }
  }
}

void Sieve::add(const Rows<Bytes>& rows) {
  uint64_t* words[batch_capacity];
  uint64_t bits[batch_capacity];
  locate(rows, words, bits);
  const size_t size = rows.size;
  for (size_t i = 0; i < size; ++i) bits[i] &= ~std::atomic_ref(*words[i]).load(std::memory_order_relaxed);
  // Frequent keys are there already, and writing their words would make the workers fight over them.
  uint16_t missing[batch_capacity];
  size_t count = 0;
  for (size_t i = 0; i < size; ++i) {
    missing[count] = static_cast<uint16_t>(i);
    count += bits[i] != 0;
  }
  for (const size_t i : std::span(missing, count))
    std::atomic_ref(*words[i]).fetch_or(bits[i], std::memory_order_relaxed);
}

void Sieve::add(HashCutter<Bytes>& keys) {
  Buckets& buckets = keys.buckets();
  const unsigned workers = runtime_.plan.workers_with(2 * buckets.longest());
  PerWorker<BucketReader> readers(workers);
  const std::function<void(const Rows<Bytes>&)> take = [&](const Rows<Bytes>& rows) { add(rows); };
  run_tasks(workers, buckets.size(), [&](unsigned worker, size_t index) {
    readers.get(worker, runtime_).peek(buckets[index], [&](std::string_view run) { keys.read(index, run, take); });
  });
}

bool Sieve::Front::sift(unsigned worker, const AnyRows& any_rows, uint8_t* passes) {
  unsigned& to_pass = batches_to_pass_.get(worker);
  if (to_pass > 0) return --to_pass, false;
  const auto& rows = std::get<Rows<Bytes>>(any_rows);
  uint64_t* words[batch_capacity];
  uint64_t bits[batch_capacity];
  sieve_.locate(rows, words, bits);
  size_t passed = 0;
  for (size_t i = 0; i < rows.size; ++i) passed += passes[i] = (*words[i] & bits[i]) == bits[i];
  if (rows.size >= batch_size / 4 && passed >= rows.size - rows.size / 16) to_pass = 15;
  return passed < rows.size;
}

}  // namespace hashcut
