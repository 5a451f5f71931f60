#include <hashcut/jobs/diff.h>

#include "tools/cli/commands/commands.h"

namespace hashcut::cli {
namespace {

constexpr Option ignore{"ignore", 0, "PART,...", "do not compare these columns, JSON paths or fields", Role::result};

void run(const Arguments& arguments) {
  DiffOptions options;
  read_job(arguments, options);
  for (const Value& part : arguments.items(ignore)) options.ignore.push_back(part.text);
  options.total = arguments.has(option::total);
  const std::vector<Operand> operands = read_two_operands(arguments, option::with);
  options.before = operands[0];
  options.after = operands[1];
  Session session(arguments, options.resources);
  session.finish(diff(options, session.unreduced_output()));
}

}  // namespace

Command diff_command() {
  using namespace option;
  return {
      .name = "diff",
      .summary = "the records that were removed, added or changed, by key",
      .forms = {"A B", "A... --with B..."},
      .details =
          "Pairs the records of A and B by key, and prints those that differ in key order, behind a mark and a tab: - "
          "for a key that only A has, + for one that only B has, and < and > for the old and new records of a key that "
          "changed. Tables and JSON are compared by their named values. --total counts the keys of each kind.",
      .examples = {{"diff -c id old.csv new.csv", "what changed between two exports"},
                   {"diff -j id --ignore updated --total a b", "how much did"},
                   {"diff --exit-code a.txt b.txt", "the same lines, in any order?"}},
      .common = {&with, &ignore, &total, &exit_code, &integers, &field, &column, &json, &memory},
      .shared = job_sections({&output, &format, &total, &exit_code}, {&slice}),
      .run = run,
  };
}

}  // namespace hashcut::cli
