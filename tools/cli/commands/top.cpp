#include <hashcut/jobs/count.h>
#include <unistd.h>

#include "tools/cli/commands/commands.h"
#include "tools/cli/running/ranking.h"

namespace hashcut::cli {
namespace {

constexpr Option limit{"limit", 'n', "N", "how many keys to print (default: 10)", Role::result};

void run(const Arguments& arguments) {
  TopOptions options;
  read_job(arguments, options);
  if (auto value = arguments.value(limit)) options.limit = value->whole();
  options.input = read_operand(arguments);

  Session session(arguments, options.resources);
  Output output = session.output();
  Screen screen(STDOUT_FILENO);
  Ranking ranking(screen);
  if (screen.is_terminal && !output_path(arguments) && !arguments.has(option::format)) {
    output = Output::to_callback([&](const Result& result) { ranking.add(result); });
  }
  session.finish(top(options, output));
}

}  // namespace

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
                   {"top -n 20 -f 7 --where 9=404 access.log", "the paths most often not found"},
                   {"top --ip --weight 10 access.log", "who was sent the most bytes"},
                   {"top -c country orders.csv", "by a CSV column"}},
      .common = {&limit, &addresses, &integers, &field, &column, &weight, &memory},
      .shared = job_sections({&output, &format}, {&weight}),
      .run = run,
  };
}

}  // namespace hashcut::cli
