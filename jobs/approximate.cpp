#include <hashcut/jobs/intersect.h>

#include "core/probe/filter_chain.h"
#include "jobs/key_job.h"

namespace hashcut {

// Each other operand becomes a filter, and the answer is the distinct keys of the first that pass them all.
Statistics intersect_approximately(const ApproximateOptions& options, const Output& output) {
  check_operands(options);
  const auto shape_for = [&](uint64_t keys) {
    const FilterLayout layout = options.layout.value_or(FilterLayout::blocked);
    return options.bits_per_key ? FilterShape::for_bits_per_key(layout, keys, *options.bits_per_key)
                                : FilterShape::for_rate(layout, keys, options.fpr);
  };
  shape_for(1);  // refuses a rate or a size that no filter has

  KeyJob job(options, {.operands = options.operands, .presentation = present(options, false), .uses_filters = true},
             output);
  Engine& engine = job.engine();
  FilterChain filters(engine.runtime(), engine.operand(0).format().keys.type, options.operands.size() - 1,
                      job.query().state, job.grouping());
  double bits_per_key = 0, predicted_fpr = 0;
  for (size_t operand = 1; operand < options.operands.size(); ++operand) {
    auto hashes = filters.make_hashes();
    engine.scan(operand, *hashes);
    hashes->close();
    const uint64_t keys = hashes->distinct();
    const FilterShape shape = shape_for(hashes->capacity());
    // A key that only one operand lacks has only that filter to pass, so the worst filter is the one reported.
    if (shape.predicted_fpr(keys) >= predicted_fpr) {
      predicted_fpr = shape.predicted_fpr(keys);
      bits_per_key = 8 * static_cast<double>(shape.bytes()) / static_cast<double>(std::max<uint64_t>(keys, 1));
    }
    filters.add(std::move(hashes), shape);
  }
  job.group(0, filters);
  filters.finish();
  job.print();

  Statistics statistics = engine.summarize("bloom");
  statistics.bits_per_key = bits_per_key;
  statistics.predicted_fpr = predicted_fpr;
  engine.commit(statistics);
  return statistics;
}

}  // namespace hashcut
