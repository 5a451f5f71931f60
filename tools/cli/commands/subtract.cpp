#include <hashcut/jobs/intersect.h>

#include "tools/cli/commands/commands.h"

namespace hashcut::cli {
namespace {

constexpr Option minus{"minus", 0, "FILE", "start B: this file and those after it", Role::divider};

void run(const Arguments& arguments) {
  SubtractOptions options;
  read_set_job(arguments, options);
  const std::vector<Operand> operands = read_two_operands(arguments, minus);
  options.input = operands[0];
  options.minus = operands[1];
  Session session(arguments, options.resources);
  session.finish(subtract(options, session.output()));
}

}  // namespace

Command subtract_command() {
  using namespace option;
  return {
      .name = "subtract",
      .summary = "the keys of A that are not in B",
      .forms = {"A B", "A... --minus B..."},
      .details =
          "Prints each key of A that B lacks, once. Give a selector or --match once for both operands, or once "
          "for each.",
      .examples = {{"subtract all.txt done.txt", "what is left to do"},
                   {"subtract --ip today.log --minus old/", "new visitors"},
                   {"subtract --rows -c user -c id a.csv b.csv", "rows with an unknown user"}},
      .common = {&minus, &total, &rows, &order, &addresses, &integers, &field, &column, &memory},
      .shared = set_sections(),
      .run = run,
  };
}

}  // namespace hashcut::cli
