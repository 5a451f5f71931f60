#include <hashcut/jobs/count.h>

#include "jobs/key_job.h"

namespace hashcut {

Question::Description measuring(const Operand& input, const RecordOptions& records, Presentation presentation,
                                const MeasureBounds& bounds) {
  return {.operands = {&input, 1},
          .query = query_for(measure_of(records), bounds),
          .presentation = presentation,
          .prints_counts = true,
          .measured = bounds};
}

Question::Description describe(const TopOptions& options) {
  refuse_slice(options.records);
  return measuring(options.input, options.records, {Order::count, options.limit}, {});
}

Question::Description describe(const CountOptions& options) {
  if (options.min && options.max && *options.min > *options.max) {
    throw usage_error("--min is above --max, so no key could be printed");
  }
  if (options.records.per) throw usage_error("--per is for top; count takes several parts for its key");
  const bool interval_is_key = options.records.every && options.input.selector.kind == Selector::Kind::record &&
                               settle_key_options(options.keys, options.records).type == KeyType::text;
  const Order natural = interval_is_key ? Order::key : Order::count;
  const Order order = options.order == Order::natural ? natural : options.order;
  return measuring(options.input, options.records, {order}, {options.min, options.max});
}

Statistics top(const TopOptions& options, const Output& output) {
  return KeyJob(options, describe(options), output).run();
}

Statistics count(const CountOptions& options, const Output& output) {
  return KeyJob(options, describe(options), output).run();
}

}  // namespace hashcut
