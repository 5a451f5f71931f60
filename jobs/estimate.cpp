// Estimates: what is left of a sample of the keys, scaled up.
#include <hashcut/jobs/estimate.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/probe/key_sample.h"
#include "jobs/key_job.h"

namespace hashcut {
namespace {

// More than the normal law's 1.96, so that 95% is a floor.
constexpr double deviations = 2.1;

// Each of N results is in the sample by chance, so `found` is binomial. The bounds are the least and the greatest N for
// which it is within so many deviations of its mean (Wilson's interval, with half a key for continuity).
Estimate scale_up(uint64_t found, double share) {
  if (share == 1) return {found, found, found};
  const auto count = static_cast<double>(found);
  const double spread = deviations * std::sqrt(1 - share);
  const auto bound = [&](double side) {
    const double root = std::sqrt(std::max(count + side / 2, 0.0) + spread * spread / 4) + side * spread / 2;
    return root * root / share;
  };
  return {static_cast<uint64_t>(std::round(count / share)), std::max(found, static_cast<uint64_t>(bound(-1))),
          static_cast<uint64_t>(std::ceil(bound(1)))};
}

// The smallest operand leads, as the results are the largest share of its keys. Pipes may have to be read in order.
std::vector<size_t> reading_order(Engine& engine, size_t operands) {
  std::vector<size_t> order(operands);
  std::iota(order.begin(), order.end(), 0);
  if (std::ranges::all_of(order, [&](size_t operand) { return engine.operand(operand).files().all_regular(); })) {
    const auto smallest = std::ranges::min_element(
        order, {}, [&](size_t operand) { return engine.operand(operand).files().stored_bytes(); });
    std::rotate(order.begin(), smallest, smallest + 1);
  }
  return order;
}

Estimate estimate_common_keys(const SetOptions& options, std::span<const Operand> operands) {
  if (options.rows) throw usage_error("--estimate counts keys; leave out --rows");
  refuse_weight(options.records);
  Engine engine(options.resources);
  engine.add_operands(operands, options.records, options.keys);
  engine.needs().fixed += KeySample::memory;
  engine.start({}, Engine::Results::keys);

  KeySample sample(engine.plan().threads);
  for (const size_t operand : reading_order(engine, operands.size())) {
    engine.scan(operand, sample);
    sample.end_operand();
  }
  Estimate estimate = scale_up(sample.survivors(), sample.share());
  estimate.statistics = engine.summarize("sketch");
  estimate.statistics.results = estimate.results;
  engine.commit(estimate.statistics);
  return estimate;
}

}  // namespace

Estimate estimate_distinct(const DistinctOptions& options) {
  return estimate_common_keys(options, {&options.input, 1});
}

Estimate estimate_intersection(const IntersectOptions& options) {
  check_operands(options);
  return estimate_common_keys(options, options.operands);
}

}  // namespace hashcut
