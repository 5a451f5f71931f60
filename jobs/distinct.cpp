#include <hashcut/jobs/distinct.h>

#include "core/arrange/held_records.h"
#include "jobs/key_job.h"

namespace hashcut {
namespace {

// Rows that are sorted by key, or that are all kept, or only counted, have better ways.
bool holds_rows(const DistinctOptions& options, const Presentation& presentation, const Output& output) {
  const bool is_printed = output.callback || !output.path.empty() || output.descriptor >= 0;
  if (!options.rows || !is_printed || presentation.keeps_all_rows() || presentation.order == Order::key) return false;
  Engine engine(options.resources);
  engine.add_operands({&options.input, 1}, options.records, options.keys);
  return !engine.operand(0).files().all_regular();
}

Statistics distinct_rows_of_pipe(const DistinctOptions& options, Position kept, const Output& output) {
  check_takes_records(output);
  Engine engine(options.resources);
  engine.add_operands({&options.input, 1}, options.records, options.keys);
  ++engine.needs().hashed_lanes;
  engine.start(output, Engine::Results::keys);
  const Runtime runtime = engine.runtime();
  HeldRecords records(runtime, engine.operand(0).format().keys.type, kept);
  engine.operand(0).scan_in_order(runtime.plan, runtime.monitor, {.whole_records = true}, records);
  records.print(engine.emitter());
  return engine.finish("hash");
}

}  // namespace

Question::Description describe(const DistinctOptions& options) {
  return {{&options.input, 1}, {}, present(options, true)};
}

Question::Description describe(const DistinctOptions& options, uint64_t least, uint64_t most) {
  refuse_slice(options.records);
  if (least == 0 || most == 0) throw usage_error("at-most and at-least need a number from 1 up");
  return {{&options.input, 1}, {{.count = true}, {.least_count = least, .most_count = most}}, present(options, false)};
}

Statistics distinct(const DistinctOptions& options, const Output& output) {
  const Question::Description description = describe(options);
  const Presentation& presentation = description.presentation;
  if (holds_rows(options, presentation, output)) return distinct_rows_of_pipe(options, presentation.position(), output);
  return KeyJob(options, description, output).run();
}

Statistics once(const DistinctOptions& options, const Output& output) { return at_most(1, options, output); }

Statistics at_most(uint64_t times, const DistinctOptions& options, const Output& output) {
  return KeyJob(options, describe(options, 1, times), output).run();
}

Statistics at_least(uint64_t times, const DistinctOptions& options, const Output& output) {
  return KeyJob(options, describe(options, times, UINT64_MAX), output).run();
}

}  // namespace hashcut
