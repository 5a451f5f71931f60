#include <fmt/format.h>
#include <hashcut/jobs/distinct.h>

#include "tools/cli/commands/commands.h"

namespace hashcut::cli {
namespace {

template <Statistics (*job)(uint64_t, const DistinctOptions&, const Output&)>
void run(const Arguments& arguments) {
  if (arguments.operands().empty()) throw arguments.mistake("N is missing");
  uint64_t times =
      Value{fmt::format("N in {} N FILE", arguments.command().name), arguments.operands().front()}.whole(1);
  DistinctOptions options;
  read_set_job(arguments, options);
  options.input = read_operand(arguments, 1);
  Session session(arguments, options.resources);
  session.finish(job(times, options, session.output()));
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
      .run = run<at_most>,
  };
}

Command at_least_command() {
  using namespace option;
  return {
      .name = "at-least",
      .summary = "the keys that occur N times or more",
      .forms = {"N [FILE...]"},
      .details = "Prints each key that occurs N times or more. To see the counts too, use count --min N.",
      .examples = {{"at-least 2 --int ids.txt", "integers that are repeated"},
                   {"at-least 2 --rows --keep all -c id a.csv", "the rows that share an id"}},
      .common = {&total, &rows, &keep, &order, &addresses, &integers, &field, &column, &memory},
      .shared = set_sections(),
      .run = run<at_least>,
  };
}

}  // namespace hashcut::cli
