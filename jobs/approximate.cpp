// Each other operand becomes a filter, and the answer is the distinct keys of the first that pass them all.
#include <hashcut/jobs/intersect.h>

#include "core/probe/filter_chain.h"
#include "jobs/key_job.h"

namespace hashcut {
namespace {

FilterShape bloom_shape(const ApproximateOptions& options, uint64_t keys) {
  const FilterLayout layout = options.layout.value_or(FilterLayout::blocked);
  return options.bits_per_key ? FilterShape::for_bits_per_key(layout, keys, *options.bits_per_key)
                              : FilterShape::for_rate(layout, keys, options.fpr);
}

FuseShape fuse_shape(const ApproximateOptions& options, uint64_t keys, uint64_t shard_keys) {
  const unsigned shard_bits = FilterShards::bits_for(keys, shard_keys);
  return options.bits_per_key ? FuseShape::for_bits_per_key(shard_bits, keys, *options.bits_per_key)
                              : FuseShape::for_rate(shard_bits, options.fpr);
}

}  // namespace

Statistics intersect_approximately(const ApproximateOptions& options, const Output& output) {
  check_operands(options);
  const bool fuse = options.layout == FilterLayout::fuse;
  // A rate or a size that no filter has is refused before anything is read.
  fuse ? static_cast<void>(fuse_shape(options, 1, 1)) : static_cast<void>(bloom_shape(options, 1));

  KeyJob job(options, {.operands = options.operands, .presentation = present(options, false), .uses_filters = true},
             output);
  Engine& engine = job.engine();
  const Runtime runtime = engine.runtime();
  std::deque<FilterKeys> others;
  for (size_t operand = 1; operand < options.operands.size(); ++operand)
    others.emplace_back(runtime, engine.operand(operand), false);
  FilterChain::Filter weakest;
  job.answer_by_shares([&](Shares& shares) {
    FilterChain filters(runtime, shares, engine.operand(0).format().keys.type, others.size(), job.query().state,
                        job.grouping());
    for (size_t operand = 1; FilterKeys& keys : others) {
      if (shares.is_everything()) keys.keep([&](ScanConsumer& hashes) { engine.scan(operand++, hashes); });
      if (fuse) {
        filters.add(keys, fuse_shape(options, keys.distinct(), FilterShards::most_keys_in(runtime.plan)));
      } else {
        filters.add(keys, bloom_shape(options, keys.capacity()));
      }
    }
    job.group(0, filters);
    filters.finish();
    weakest = filters.weakest();
  });

  Statistics statistics = engine.summarize(fuse ? "fuse" : "bloom");
  statistics.bits_per_key =
      8 * static_cast<double>(weakest.bytes) / static_cast<double>(std::max<uint64_t>(weakest.keys, 1));
  statistics.predicted_fpr = weakest.fpr;
  engine.commit(statistics);
  return statistics;
}

}  // namespace hashcut
