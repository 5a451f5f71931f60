#include "jobs/sieved_scans.h"

#include "core/group/glance.h"

namespace hashcut {
namespace {

bool is_cheap_to_read(const Scanner& scanner) {
  const RecordFormat& format = scanner.format();
  return scanner.files().plain_bytes() && format.pattern_count() == 0 && format.input_format != "json";
}

uint64_t scaled(uint64_t amount, double fraction) {
  return static_cast<uint64_t>(static_cast<double>(amount) * fraction);
}

}  // namespace

SievedScans::SievedScans(Engine& engine, size_t operands, const Keep& keep) : engine_(engine), operands_(operands) {
  for (size_t operand = 1; operand < operands; ++operand) {
    const std::optional<uint64_t> size = size_of(operand);
    later_bytes_ = later_bytes_ && size ? std::optional(*later_bytes_ + *size) : std::nullopt;
    if ((keep.in_all >> operand & 1) == 0 || !is_cheap_to_read(engine.operand(operand))) continue;
    if (!read_first_ || size < size_of(*read_first_)) read_first_ = operand;
  }
  const uint64_t pool = engine.plan().pool_bytes();
  if (size_of(0) && later_bytes_ && *size_of(0) + *later_bytes_ < pool / 2) return;
  if (!engine.operand(0).files().all_regular()) {
    // A pipe cannot be looked at, so it gets a fair part of the pool.
    read_first_.reset();
    sieve_.emplace(engine.runtime(), pool / 4);
  } else if (const std::optional<Estimate> first = look_at_operands()) {
    make_sieve(*first);
  }
}

// Nothing if they seem to be copies or versions of one file, which a sieve would only slow down.
auto SievedScans::look_at_operands() -> std::optional<Estimate> {
  const Glance first(engine_.runtime(), engine_.operand(0));
  if (Scanner& scanner = engine_.operand(read_first_.value_or(1)); scanner.files().all_regular()) {
    const Glance other(engine_.runtime(), scanner);
    if (operands_ == 2 && first.starts_like(other)) return std::nullopt;
    read_first_keys_ = other.distinct_keys();
  }
  const bool first_would_spill = first.key_bytes() >= engine_.plan().pool_bytes() / 2;
  if (read_first_ && (!first_would_spill || first.key_bytes() < *size_of(*read_first_) / 3)) read_first_.reset();
  return Estimate{first.distinct_keys(), first.key_bytes()};
}

void SievedScans::make_sieve(Estimate first) {
  const uint64_t other_keys = read_first_ ? read_first_keys_ : first.keys;
  const uint64_t keys = std::min(first.keys, other_keys);
  // Under a small budget the open pages take most of the pool.
  const uint64_t held_now = Sieve::most_keys(engine_.plan());
  const uint64_t held_with_half = Sieve::most_keys(with_half_the_buckets(engine_.plan()));
  if (held_now < 2 * keys && held_with_half >= 2 * std::max(keys, held_now)) engine_.halve_buckets();
  const bool may_take_shares = first.bytes > engine_.runtime().pages.total() / 2;
  if (keys < Sieve::most_keys(engine_.plan()) || may_take_shares) {
    sieve_.emplace(engine_.runtime(), std::max(first.keys, other_keys));
  }
}

void SievedScans::run(Grouping& grouping, double fraction, const Group& group) {
  const auto group_through_sieve = [&](size_t operand, bool sifts) {
    if (!sifts) return group(operand, grouping);
    Sieve::Front front(*sieve_, grouping);
    group(operand, front);
  };
  const bool sifts_first = sieve_ && read_first_ && sieve_->can_hold(scaled(read_first_keys_, fraction));
  if (sifts_first) {
    sieve_->reset(scaled(read_first_keys_, fraction));
    engine_.scan_aside(*read_first_, *sieve_);
  }
  group_through_sieve(0, sifts_first);
  const bool sifts_later = later_operands_gain(grouping, fraction, sifts_first);
  if (sifts_later) {
    sieve_->reset(grouping.cutters().texts.buckets().entries());
    sieve_->add(grouping.cutters().texts);
  }
  for (size_t operand = 1; operand < operands_; ++operand) group_through_sieve(operand, sifts_later);
}

// Filling the sieve costs a reading of the first operand's buckets.
bool SievedScans::later_operands_gain(Grouping& grouping, double fraction, bool was_sifted) const {
  const Buckets& kept = grouping.cutters().texts.buckets();
  if (!sieve_ || !sieve_->can_hold(kept.entries())) return false;
  if (was_sifted && operands_ == 2) return kept.entries() < scaled(read_first_keys_, 0.7 * fraction);
  return !later_bytes_ || kept.bytes() < scaled(*later_bytes_, 2 * fraction);
}

}  // namespace hashcut
