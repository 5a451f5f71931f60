#include <hashcut/jobs/count.h>

#include "tools/cli/commands/commands.h"

namespace hashcut::cli {
namespace {

constexpr Option limit{"limit", 'n', "N", "how many keys to print (default: 10)", Role::result};

void run(const Arguments& arguments) {
  TopOptions options = read_top(arguments);
  options.input = read_operand(arguments);

  Session session(arguments, options.resources);
  session.finish(top(options, session.output()));
}

}  // namespace

TopOptions read_top(const Arguments& arguments) {
  TopOptions options;
  read_job(arguments, options);
  if (auto value = arguments.value(limit)) options.limit = value->whole();
  return options;
}

Command top_command() {
  using namespace option;
  return {
      .name = "top",
      .summary = "the most frequent keys, exactly",
      .forms = {"[-n N] [FILE...]"},
      .details =
          "Prints COUNT<TAB>KEY for the most frequent keys, highest count first, ties by key. A terminal gets a "
          "table with shares and bars, unless --format is given.",
      .examples = {{"top --ip access.log*", "the ten busiest addresses"},
                   {"top -c path --where 'status>=500' --since 2h access.log", "what has failed lately"},
                   {"top --ip --weight bytes access.log", "who was sent the most bytes"},
                   {"top -n 3 -c path --per status access.log", "the leaders of each group"},
                   {"top -c country orders.csv", "by a CSV column"}},
      .common = {&limit, &addresses, &integers, &field, &column, &where, &weight, &by, &distinct_part, &every, &per,
                 &memory},
      .shared = job_sections({&output, &key_format}),
      .run = run,
  };
}

}  // namespace hashcut::cli
