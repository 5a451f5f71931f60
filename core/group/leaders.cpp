#include "core/group/leaders.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "core/sets/key_hash.h"

namespace hashcut {
namespace {

// Fewer repeats than this at the start may be chance.
constexpr uint64_t least_glanced_count = 4;
constexpr uint64_t most_wanted = 1024;

// The order at the start is rough, so there are more than are wanted.
uint64_t candidates_for(uint64_t wanted) { return 4 * wanted + 64; }

// They take the place of the front table. The more are wanted, the lower are the counts to be told from the noise.
size_t shared_counters_for(const Plan& plan, uint64_t wanted) {
  const uint64_t most =
      (plan.front_table - sizeof(uint64_t) * (candidates_for(wanted) + 1)) / (sizeof(uint64_t) + 3 * sizeof(uint16_t));
  return std::bit_floor(std::min(most, std::max<uint64_t>(16 * 1024, 512 * wanted)));
}

}  // namespace

bool Leaders::may_pay(const Plan& plan, const Scanner& scanner, uint64_t wanted) {
  const InputFiles& files = scanner.files();
  const bool outgrows_front_table = files.stored_bytes() >= std::min(8 * mebibyte, plan.pool_bytes() / 2);
  return files.all_regular() && outgrows_front_table && wanted > 0 && wanted <= most_wanted &&
         !scanner.format().has_counts() && !scanner.format().counts_runs();
}

Leaders::Leaders(const Runtime& runtime, Scanner& scanner, uint64_t wanted)
    : wanted_(wanted),
      shared_(shared_counters_for(runtime.plan, wanted)),
      glance_(std::in_place, runtime, scanner),
      seed_(random_seed()),
      counters_(runtime.plan.threads),
      next_review_(16 * shared_),
      rows_(runtime.plan.threads) {
  // So few keys never leave the front table, and need no second scan.
  if (!glance_->has_seen_most_keys()) choose_candidates();
  try {
    if (slots_.size() > wanted) {
      scanner.scan(runtime.plan, runtime.monitor, {}, *this);
      conclude();
    }
  } catch (const TooFlat&) {
    outcome_ = Outcome::too_flat;
  }
  if (outcome_ == Outcome::proved) return;
  counters_.clear();
  candidates_ = PerLane<Candidates>();
  glance_.reset();
}

// Calls `visit(key, count)` for the keys that the glance has seen often enough.
template <typename Visit>
void Leaders::for_each_frequent(Visit visit) {
  glance_->for_each(
      [&](const auto& rows) {
        for (size_t i = 0; i < rows.size; ++i) visit(rows.keys[i], rows.counts[i]);
      },
      least_glanced_count);
}

void Leaders::choose_candidates() {
  std::vector<uint64_t> counts;
  for_each_frequent([&](auto /*key*/, uint64_t count) { counts.push_back(count); });
  if (counts.size() < wanted_) return;
  std::ranges::sort(counts, std::greater<>());
  // The likeliest go first, as two candidates cannot have one counter.
  uint64_t above = UINT64_MAX;
  for (const size_t end : {wanted_, 2 * wanted_, candidates_for(wanted_)}) {
    const uint64_t least = counts[std::min(end, counts.size()) - 1];
    for_each_frequent([&](auto key, uint64_t count) {
      if (count >= least && count < above && slots_.size() <= candidates_for(wanted_)) add_candidate(key);
    });
    above = least;
  }
}

template <typename Key>
void Leaders::add_candidate(Key key) {
  uint64_t hash = 0;
  hash_keys(Rows<Key>(&key, {1}), seed_, &hash);
  const auto slot = static_cast<uint32_t>(hash & (shared_ - 1));
  Candidates<Key>& lane = candidates_.lane<Key>();
  lane.owners.resize(shared_);
  if (lane.owners[slot] != 0) return;
  lane.owners[slot] = static_cast<uint16_t>(slots_.size());
  lane.keys.resize(slots_.size());
  lane.keys.push_back(key);
  slots_.push_back(slot);
}

void Leaders::take(unsigned worker, const KeyBatch& batch) {
  auto* const counters = counters_.get(worker, (shared_ + slots_.size()) * sizeof(uint64_t)).as<uint64_t>();
  batch.for_each_lane([&]<typename Key>(const Rows<Key>& lane) {
    if (lane.size > 0) count(lane, counters);
  });
  rows_.add(worker, batch.size);
}

// Whether a key is a candidate cannot be predicted, so nothing branches on it.
template <typename Key>
void Leaders::count(const Rows<Key>& rows, uint64_t* counters) {
  uint64_t chosen[batch_capacity];
  hash_keys(rows, seed_, chosen);
  const size_t shared = shared_, size = rows.size;
  for (size_t i = 0; i < size; ++i) chosen[i] &= shared - 1;
  if (const Candidates<Key>& lane = candidates_.lane<Key>(); !lane.keys.empty()) {
    const Key *const keys = rows.keys, *const candidates = lane.keys.data();
    const uint16_t* const owners = lane.owners.data();
    uint16_t numbers[batch_capacity], owned[batch_capacity];
    for (size_t i = 0; i < size; ++i) numbers[i] = owners[chosen[i]];
    size_t owned_count = 0;
    for (size_t i = 0; i < size; ++i) {
      owned[owned_count] = static_cast<uint16_t>(i);
      owned_count += numbers[i] != 0;
    }
    for (const size_t i : std::span(owned, owned_count)) {
      if (candidates[numbers[i]] == keys[i]) [[likely]]
        chosen[i] = shared + numbers[i];
    }
  }
  for (size_t i = 0; i < size; ++i) ++counters[chosen[i]];
}

uint64_t Leaders::sum(size_t counter) const {
  uint64_t sum = 0;
  counters_.for_each([&](const Buffer& counters) { sum += counters.as<uint64_t>()[counter]; });
  return sum;
}

uint64_t Leaders::least_wanted_count() const {
  std::vector<uint64_t> counts;
  for (size_t number = 1; number < slots_.size(); ++number) counts.push_back(sum(shared_ + number));
  std::ranges::sort(counts, std::greater<>());
  return counts[wanted_ - 1];
}

// If a usual shared counter is near that count, most keys would be suspects.
void Leaders::pause() {
  uint64_t rest = rows_.sum();
  for (size_t number = 1; number < slots_.size(); ++number) rest -= sum(shared_ + number);
  if (least_wanted_count() < 2 * rest / shared_) throw TooFlat{};
  next_review_ = rows_.sum() * 3 / 2;
}

void Leaders::conclude() {
  const uint64_t least = least_wanted_count();
  outcome_ = Outcome::proved;
  is_suspect_.resize(shared_);
  for (size_t slot = 0; slot < shared_; ++slot) {
    is_suspect_[slot] = sum(slot) >= least;
    if (is_suspect_[slot]) outcome_ = Outcome::narrowed;
  }
  for (size_t number = 1; number < slots_.size(); ++number) {
    if (sum(shared_ + number) >= least) is_suspect_[slots_[number]] = true;
  }
}

void Leaders::give(RowSink& sink) {
  candidates_.for_each_lane([&]<typename Key>(const Candidates<Key>& lane) {
    for (const uint16_t number : lane.owners) {
      if (number == 0) continue;
      const uint64_t count = sum(shared_ + number);
      sink.take(0, Rows<Key>(&lane.keys[number], {1, &count}));
    }
  });
  sink.finish();
}

bool Leaders::Suspects::sift(unsigned /*worker*/, const AnyRows& rows, uint8_t* passes) {
  uint64_t hashes[batch_capacity];
  std::visit([&](const auto& lane) { hash_keys(lane, leaders_.seed_, hashes); }, rows);
  for (size_t i = 0; i < columns_of(rows).size; ++i)
    passes[i] = leaders_.is_suspect_[hashes[i] & (leaders_.shared_ - 1)];
  return true;
}

}  // namespace hashcut
