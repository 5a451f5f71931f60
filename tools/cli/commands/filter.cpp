#include <hashcut/jobs/filter.h>

#include "tools/cli/commands/commands.h"

namespace hashcut::cli {
namespace {

constexpr Option listed{"in", 0, "FILE", "keep the records whose key is in this list"};
constexpr Option unlisted{"not-in", 0, "FILE", "keep the others, and those with no key"};

constexpr Option list_key{"list-key", 0, "PART",
                          "the field, column or JSON path of the list that is its key; 0 is the line"};

void run(const Arguments& arguments) {
  arguments.refuse_together(listed, unlisted);
  FilterOptions options;
  read_job(arguments, options);
  options.invert = arguments.has(unlisted);
  options.list = arguments.required(options.invert ? unlisted : listed).path();
  if (auto value = arguments.value(list_key)) options.list_key = value->text;
  options.input = read_operand(arguments);
  Session session(arguments, options.resources);
  session.finish(filter(options, session.streamed_output()));
}

}  // namespace

Command filter_command() {
  using namespace option;
  return {
      .name = "filter",
      .summary = "the whole records whose key is, or is not, in a list",
      .forms = {"--in LIST [FILE...]", "--not-in LIST [FILE...]"},
      .details =
          "Prints whole records in input order, repeats included. LIST has one key a line and may be of any "
          "size. With --ip it may also hold ranges and comments; with -c or -j it may be a file like the input.",
      .examples = {{"filter --ip --in blocked.txt access.log", "requests from listed networks"},
                   {"filter -c email --not-in left.txt all.csv", "drop listed rows"}},
      .common = {&listed, &unlisted, &list_key, &addresses, &integers, &field, &column, &memory},
      .shared = job_sections({&output, &total}, {&slice}),
      .run = run,
  };
}

}  // namespace hashcut::cli
