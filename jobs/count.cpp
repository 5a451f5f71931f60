#include <hashcut/jobs/count.h>

#include "jobs/key_job.h"

namespace hashcut {

Statistics top(const TopOptions& options, const Output& output) {
  refuse_slice(options.records);
  const Query query{.state = {.count = true}};
  return KeyJob(options, {{&options.input, 1}, query, {Order::count, options.limit}, true}, output).run();
}

Statistics count(const CountOptions& options, const Output& output) {
  if (options.min > options.max) throw usage_error("--min is above --max, so no key could be printed");
  const Order order = options.order == Order::natural ? Order::count : options.order;
  const Query query{.state = {.count = true}, .keep = {.least_count = options.min, .most_count = options.max}};
  return KeyJob(options, {{&options.input, 1}, query, {order}, true}, output).run();
}

}  // namespace hashcut
