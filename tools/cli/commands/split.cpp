#include <hashcut/jobs/split.h>

#include "tools/cli/commands/commands.h"
#include "tools/cli/running/signals.h"

namespace hashcut::cli {
namespace {

constexpr Option parts{"parts", 'n', "N", "how many parts to write"};
constexpr Option directory{"output", 'o', "DIR", "the directory to make; it must not hold files"};
constexpr Option counts{"counts", 0, "", "write COUNT<TAB>KEY instead of the records"};

void run(const Arguments& arguments) {
  SplitOptions options;
  read_job(arguments, options);
  options.parts = arguments.required(parts).whole(1, most_parts);
  options.directory = arguments.required(directory).real_path();
  options.counts = arguments.has(counts);
  options.input = read_operand(arguments);
  Session session(arguments, options.resources);
  RemovalOnSignal removal;
  options.on_staging = [&](const std::string& path) { removal.set_directory(path); };
  options.resources.before_commit = [&, report = options.resources.before_commit](const Statistics& statistics) {
    removal.settle();
    report(statistics);
  };
  session.finish(split(options));
}

}  // namespace

Command split_command() {
  using namespace option;
  return {
      .name = "split",
      .summary = "cut files into parts, so that equal keys land together",
      .forms = {"-n N -o DIR [FILE...]"},
      .details =
          "Writes each record to one of DIR/part-00000 and up, by a hash of its key that never changes. Parts "
          "can then be worked on apart, on any machine. DIR appears whole or not at all.",
      .examples = {{"split -n 16 --ip -o parts access.log", "each visitor in one part"},
                   {"split -n 16 --counts --slice 1/4 -o map1 big", "one of four map tasks"}},
      .common = {&parts, &directory, &counts, &slice, &addresses, &integers, &field, &column, &memory},
      .shared = job_sections({}, {&weight, &by, &distinct_part, &every, &per, &slice}),
      .run = run,
  };
}

}  // namespace hashcut::cli
