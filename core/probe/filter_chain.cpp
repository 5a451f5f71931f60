#include "core/probe/filter_chain.h"

#include <algorithm>
#include <atomic>

#include "core/sets/remix.h"

namespace hashcut {
namespace {

// With fewer, a blocked filter lets most keys through.
constexpr uint64_t least_useful_bits_per_key = 4;

// The hashes of a shard start alike, and a classic filter would give them all the same first cell.
FilterTest classic_filter_of(std::span<uint64_t> members, const FilterShape& shape) {
  const auto filter = std::make_shared<ResidentFilter>(shape);
  std::ranges::transform(members, members.begin(), remix);
  filter->window().insert(members);
  return [filter](std::span<const uint64_t> hashes, uint8_t* answers) {
    uint64_t mixed[batch_capacity];
    std::ranges::transform(hashes, mixed, remix);
    filter->window().contains({mixed, hashes.size()}, answers);
  };
}

// Makes the filters of a set's shards, on any threads, and adds up their sizes.
struct FuseBuilder {
  FuseFilter build(std::span<uint64_t> members) {
    FuseFilter filter(members, shape.fingerprint_bits);
    keys += filter.keys();
    bytes += filter.bytes();
    return filter;
  }
  FilterChain::Filter total() const { return {keys, bytes, keys == 0 ? 0 : shape.fpr()}; }

  FuseShape shape;
  std::atomic<uint64_t> keys = 0, bytes = 0;
};

}  // namespace

FilterChain::FilterChain(const Runtime& runtime, Shares& shares, KeyType type, size_t filters, const State& state,
                         Grouping& grouping)
    : runtime_(runtime),
      shares_(shares),
      type_(type),
      memory_each_(runtime.plan.resident / filters),
      state_(state),
      grouping_(grouping) {
  shares.place_by([type](const AnyRows& rows, uint64_t* hashes) {
    std::visit([&](const auto& lane) { filter_hashes_of(lane, type, hashes); }, rows);
  });
}

void FilterChain::add(FilterKeys& keys, FilterShape shape) {
  runtime_.monitor.begin_phase("building", 0);
  note({keys.distinct(), shape.bytes(), shape.predicted_fpr(keys.distinct())});
  if (shape.bytes() <= memory_each_) return add_resident(keys, shape), keys.forget();
  if (shape.layout != FilterLayout::blocked) return add_in_shards(keys, shape);
  // Each coarse block covers whole blocks of the filter, so it stops no key that they would pass, and the rate is
  // theirs.
  const uint64_t covered = shape.bytes() / memory_each_ + 1, coarse_blocks = (shape.blocks() + covered - 1) / covered;
  const FilterShape coarse = FilterShape::blocked(coarse_blocks);
  if (coarse.cells >= least_useful_bits_per_key * keys.distinct()) {
    add_resident(keys, coarse);
    shape = FilterShape::blocked(coarse_blocks * covered);
  }
  add_large(
      [hashes = keys.take_hashes(shares_, shape.blocks()), shape](Lookups& lookups, const Lookups::Answer& answer) {
        lookups.answer(shape, [&](FilterWindow& window) { hashes->insert_into(window); }, answer);
      });
}

void FilterChain::add(FilterKeys& keys, FuseShape shape) {
  std::shared_ptr<FilterHashes> hashes = keys.take_hashes(shares_, uint64_t{1} << shape.shard_bits);
  if (shape.bytes(keys.capacity()) <= memory_each_) {
    const auto filters = std::make_shared<std::vector<FuseFilter>>(size_t{1} << shape.shard_bits);
    FuseBuilder builder{shape};
    FilterShards(runtime_, *hashes, shape.shard_bits).for_each([&](size_t shard, std::span<uint64_t> members) {
      (*filters)[shard] = builder.build(members);
    });
    resident_.emplace_back([filters](auto asked, uint8_t* answers) { FuseFilter::contains(*filters, asked, answers); });
    return note(builder.total());
  }
  add_large([this, hashes = std::move(hashes), shape](Lookups& lookups, const Lookups::Answer& answer) {
    FuseBuilder builder{shape};
    const auto build = [&](std::span<uint64_t> members) -> FilterTest {
      const auto filter = std::make_shared<FuseFilter>(builder.build(members));
      return [filter](auto asked, uint8_t* answers) { FuseFilter::contains({filter.get(), 1}, asked, answers); };
    };
    FilterShards(runtime_, *hashes, shape.shard_bits).answer(lookups, build, answer);
    note(builder.total());
  });
}

// Each shard has its share of the keys and of the cells, so the rate is that of the whole.
void FilterChain::add_in_shards(FilterKeys& keys, const FilterShape& whole) {
  const uint64_t most_keys = FilterShards::most_keys_in(runtime_.plan);
  const unsigned bits = std::max(FilterShards::bits_for(keys.distinct(), most_keys),
                                 FilterShards::bits_for(whole.bytes(), most_keys * FilterShards::filter_bytes_a_key));
  FilterShape shape = whole;
  shape.cells = (((whole.blocks() - 1) >> bits) + 1) * FilterShape::block_bytes * 8;
  add_large([this, hashes = keys.take_hashes(shares_, uint64_t{1} << bits), shape, bits](
                Lookups& lookups, const Lookups::Answer& answer) {
    const auto build = [&](std::span<uint64_t> members) { return classic_filter_of(members, shape); };
    FilterShards(runtime_, *hashes, bits).answer(lookups, build, answer);
  });
}

void FilterChain::add_resident(FilterKeys& keys, const FilterShape& shape) {
  const auto filter = std::make_shared<ResidentFilter>(shape);
  keys.insert_into(filter->window());
  resident_.emplace_back([filter](auto asked, uint8_t* answers) { filter->window().contains(asked, answers); });
}

void FilterChain::add_large(Large filter) {
  large_.push_back(std::move(filter));
  if (!waiting_) open_lookups();
}

void FilterChain::note(const Filter& filter) {
  if (filter.fpr >= weakest_.fpr) weakest_ = filter;
}

void FilterChain::open_lookups() { waiting_ = std::make_unique<Lookups>(runtime_, type_, state_); }

void FilterChain::take(unsigned worker, const KeyBatch& batch) {
  batch.for_each_lane([&]<typename Key>(const Rows<Key>& lane) { sift(worker, lane); });
}

template <typename Key>
void FilterChain::sift(unsigned worker, Rows<Key> rows) {
  if (rows.size == 0) return;
  RowBuffer<Key> passed;
  for (const FilterTest& contains : resident_) {
    uint64_t hashes[batch_capacity];
    uint8_t answers[batch_capacity];
    contains(filter_hashes_of(rows, type_, hashes), answers);
    rows = passed.pick(rows, answers, true);
  }
  next().take(worker, rows);
}

void FilterChain::finish() {
  resident_.clear();
  for (Large& filter : large_) {
    const auto lookups = std::move(waiting_);
    if (&filter != &large_.back()) open_lookups();
    filter(*lookups, [&](unsigned worker, const Rows<Bytes>& rows, const uint8_t* present) {
      RowBuffer<Bytes> passed;
      for_each_narrowest(passed.pick(rows, present, true), type_, [&](const auto& lane) { next().take(worker, lane); });
    });
    filter = nullptr;
  }
  grouping_.finish();
}

}  // namespace hashcut
