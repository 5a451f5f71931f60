#include <hashcut/jobs/distinct.h>

#include "tools/cli/commands/commands.h"

namespace hashcut::cli {
namespace {

void run(const Arguments& arguments) {
  if (arguments.operands().empty()) throw arguments.mistake("N is missing");
  uint64_t times = Value{"N in at-most N FILE", arguments.operands().front()}.whole(1);
  DistinctOptions options;
  read_set_job(arguments, options);
  options.input = read_operand(arguments, 1);
  Session session(arguments, options.resources);
  session.finish(at_most(times, options, session.output()));
}

}  // namespace

Command at_most_command() {
  using namespace option;
  return {
      .name = "at-most",
      .summary = "the keys that occur 1 to N times",
      .forms = {"N [FILE...]"},
      .details = "Prints each key that occurs, but no more than N times. To see the counts too, use count --max N.",
      .examples = {{"at-most 2 --int ids.txt", "integers that occur once or twice"},
                   {"at-most 5 -f 7 access.log", "rarely requested paths"}},
      .common = {&total, &rows, &order, &addresses, &integers, &field, &column, &memory},
      .shared = set_sections(),
      .run = run,
  };
}

}  // namespace hashcut::cli
