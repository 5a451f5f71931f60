#include <hashcut/jobs/distinct.h>

#include "jobs/key_job.h"

namespace hashcut {

Statistics distinct(const DistinctOptions& options, const Output& output) {
  return KeyJob(options, {{&options.input, 1}, {}, present(options, true)}, output).run();
}

Statistics once(const DistinctOptions& options, const Output& output) { return at_most(1, options, output); }

Statistics at_most(uint64_t times, const DistinctOptions& options, const Output& output) {
  refuse_slice(options.records);
  if (times == 0) throw usage_error("at-most needs a number from 1 up");
  const Query query{.state = {.count = true}, .keep = {.least_count = 1, .most_count = times}};
  return KeyJob(options, {{&options.input, 1}, query, present(options, false)}, output).run();
}

}  // namespace hashcut
