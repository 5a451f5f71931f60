#include <fmt/format.h>
#include <hashcut/jobs/intersect.h>

#include "jobs/key_job.h"

namespace hashcut {
void check_operands(const IntersectOptions& options) {
  refuse_slice(options.records);
  if (options.operands.size() < 2 || options.operands.size() > most_operands) {
    throw usage_error(fmt::format("intersect takes 2 to {} operands", most_operands));
  }
}

Statistics intersect(const IntersectOptions& options, const Output& output) {
  check_operands(options);
  const Query query{.keep = {.in_all = low_bits(options.operands.size())}};
  return KeyJob(options, {options.operands, query, present(options, false)}, output).run();
}

KeyJob::Description subtraction(std::span<const Operand, 2> operands, const SetOptions& options) {
  return {operands, {.keep = {.in_none = 0b10}}, present(options, true)};
}

Statistics subtract(const SubtractOptions& options, const Output& output) {
  refuse_slice(options.records);
  const Operand operands[] = {options.input, options.minus};
  return KeyJob(options, subtraction(operands, options), output).run();
}

}  // namespace hashcut
