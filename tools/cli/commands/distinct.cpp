#include <hashcut/jobs/distinct.h>

#include "tools/cli/commands/commands.h"
#include "tools/cli/running/estimating.h"

namespace hashcut::cli {
namespace {

template <Statistics (*job)(const DistinctOptions&, const Output&)>
void run(const Arguments& arguments) {
  DistinctOptions options;
  read_set_job(arguments, options);
  options.input = read_operand(arguments);
  if (arguments.has(option::estimate))
    return print_estimate(arguments, options.resources, [&] { return estimate_distinct(options); });
  Session session(arguments, options.resources);
  session.finish(job(options, session.output()));
}

}  // namespace

Command distinct_command() {
  using namespace option;
  return {
      .name = "distinct",
      .alias = "union",
      .summary = "each key once",
      .forms = {"[FILE...]"},
      .details = "Prints each key once: text in the order of first appearance, integers and addresses ascending.",
      .examples = {{"distinct urls.txt", "drop repeats, keep the order"},
                   {"distinct --ip --total access.log", "how many visitors"},
                   {"distinct --rows -i -c email list.csv", "the first row for each address"}},
      .common = {&total, &estimate, &rows, &order, &addresses, &integers, &field, &column, &memory},
      .shared = set_sections({&slice}),
      .run = run<distinct>,
  };
}

Command once_command() {
  using namespace option;
  return {
      .name = "once",
      .summary = "the keys that occur exactly once",
      .forms = {"[FILE...]"},
      .details = "Prints the keys that occur exactly once in all the files together.",
      .examples = {{"once --int ids.txt", "integers that are never repeated"},
                   {"once --ip --rows access.log", "the requests of one-time visitors"}},
      .common = {&total, &rows, &order, &addresses, &integers, &field, &column, &memory},
      .shared = set_sections(),
      .run = run<once>,
  };
}

}  // namespace hashcut::cli
