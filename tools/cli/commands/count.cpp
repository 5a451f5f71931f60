#include <hashcut/jobs/count.h>

#include "tools/cli/commands/commands.h"

namespace hashcut::cli {
namespace {

constexpr Option least{"min", 0, "N", "leave out keys with a lower count", Role::result};
constexpr Option most{"max", 0, "N", "leave out keys with a higher count", Role::result};
constexpr Option count_order{"order", 0, "count|key|input|any",
                             "highest count first (default), by key, by first appearance, or as is fastest",
                             Role::result};

void run(const Arguments& arguments) {
  CountOptions options;
  read_job(arguments, options);
  if (auto value = arguments.value(least)) options.min = value->whole();
  if (auto value = arguments.value(most)) options.max = value->whole();
  if (auto value = arguments.value(count_order)) {
    options.order = value->choice(count_order.choices(), {Order::count, Order::key, Order::input, Order::any});
  }
  options.input = read_operand(arguments);
  Session session(arguments, options.resources);
  session.finish(count(options, session.output()));
}

}  // namespace

Command count_command() {
  using namespace option;
  return {
      .name = "count",
      .summary = "every key, with how often it occurs",
      .forms = {"[--min N] [--max N] [FILE...]"},
      .details = "Prints COUNT<TAB>KEY for every key. --counted reads that form again, so results can be added up.",
      .examples = {{"count -f 9 access.log", "requests by status"},
                   {"count --min 2 emails.txt", "duplicates"},
                   {"count --ip today.log -o today.gz", "keep a day's counts"},
                   {"count --counted --ip days/", "add the days up"}},
      .common = {&least, &most, &count_order, &addresses, &integers, &field, &column, &weight, &memory},
      .shared = job_sections({&output, &format, &total}, {&weight, &slice}),
      .run = run,
  };
}

}  // namespace hashcut::cli
