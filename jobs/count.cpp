#include <hashcut/jobs/count.h>

#include "jobs/key_job.h"

namespace hashcut {

Statistics top(const TopOptions& options, const Output& output) {
  refuse_slice(options.records);
  return KeyJob(options, {{&options.input, 1}, {{.count = true}}, {Order::count, options.limit}, true}, output).run();
}

Statistics count(const CountOptions& options, const Output& output) {
  if (options.min > options.max) throw usage_error("--min is above --max, so no key could be printed");
  const Order order = options.order == Order::natural ? Order::count : options.order;
  return KeyJob(options, {{&options.input, 1}, {{.count = true}, {options.min, options.max}}, {order}, true}, output)
      .run();
}

}  // namespace hashcut
