#include <hashcut/jobs/distinct.h>

#include "jobs/key_job.h"

namespace hashcut {

Question::Description describe(const DistinctOptions& options) {
  return {{&options.input, 1}, {}, present(options, true)};
}

Question::Description describe(const DistinctOptions& options, uint64_t least, uint64_t most) {
  refuse_slice(options.records);
  if (least == 0 || most == 0) throw usage_error("at-most and at-least need a number from 1 up");
  return {{&options.input, 1}, {{.count = true}, {.least_count = least, .most_count = most}}, present(options, false)};
}

Statistics distinct(const DistinctOptions& options, const Output& output) {
  return KeyJob(options, describe(options), output).run();
}

Statistics once(const DistinctOptions& options, const Output& output) { return at_most(1, options, output); }

Statistics at_most(uint64_t times, const DistinctOptions& options, const Output& output) {
  return KeyJob(options, describe(options, 1, times), output).run();
}

}  // namespace hashcut
