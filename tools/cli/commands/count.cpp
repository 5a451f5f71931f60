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
  CountOptions options = read_count(arguments);
  options.input = read_operand(arguments);
  Session session(arguments, options.resources);
  session.finish(count(options, session.output()));
}

}  // namespace

CountOptions read_count(const Arguments& arguments) {
  CountOptions options;
  read_job(arguments, options);
  if (auto value = arguments.value(least)) options.min = value->decimal();
  if (auto value = arguments.value(most)) options.max = value->decimal();
  if (auto value = arguments.value(count_order)) {
    options.order = value->choice(count_order.choices(), {Order::count, Order::key, Order::input, Order::any});
  }
  return options;
}

Command count_command() {
  using namespace option;
  return {
      .name = "count",
      .summary = "every key, with how often it occurs",
      .forms = {"[--min N] [--max N] [FILE...]"},
      .details = "Prints COUNT<TAB>KEY for every key. --counted reads that form again, so results can be added up.",
      .examples = {{"count -c status access.log", "requests by status"},
                   {"count --every 1d --distinct client access.log", "visitors a day"},
                   {"count --min 2 emails.txt", "duplicates"},
                   {"count --ip today.log -o today.gz", "keep a day's counts"},
                   {"count --counted --ip days/", "add the days up"}},
      .common = {&least, &most, &count_order, &addresses, &integers, &field, &column, &where, &weight, &by,
                 &distinct_part, &every, &memory},
      .shared = job_sections({&output, &key_format, &total}, {&slice}),
      .run = run,
  };
}

}  // namespace hashcut::cli
