#include <hashcut/jobs/filter.h>

#include "tools/cli/commands/commands.h"

namespace hashcut::cli {
namespace {

constexpr Option listed{"in", 0, "FILE", "keep the records whose key is in this list, or in any of several"};
constexpr Option unlisted{"not-in", 0, "FILE", "drop the records whose key is in this list; may be repeated"};
constexpr Option list_key{"list-key", 0, "PART",
                          "the field, column or JSON path of the lists that is their key; 0 is the line"};
constexpr Option show_match{"show-match", 0, "", "print the list's record and a tab in front of each record"};

void run(const Arguments& arguments) {
  FilterOptions options;
  read_job(arguments, options);
  for (const Value& value : arguments.values(listed)) options.in.push_back(value.path());
  for (const Value& value : arguments.values(unlisted)) options.not_in.push_back(value.path());
  options.show_match = arguments.has(show_match);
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
      .summary = "the whole records that lists or conditions keep",
      .forms = {"--in LIST [FILE...]", "--not-in LIST [FILE...]", "--where CONDITION [FILE...]"},
      .details =
          "Prints whole records in input order, repeats included. LIST has one key a line and may be of any "
          "size. With --ip it may also hold ranges, and with --domain a name covers those under it. With -c or -j it "
          "may be a file like the input.",
      .examples = {{"filter --ip --in blocked.txt access.log", "requests from listed networks"},
                   {"filter -c email --not-in left.txt all.csv", "drop listed rows"},
                   {"filter --domain --in ads --show-match urls", "which entry matched"}},
      .common = {&listed, &unlisted, &list_key, &show_match, &addresses, &domain, &field, &column, &memory},
      .shared = job_sections({&output, &total, &exit_code}, {&slice}),
      .run = run,
  };
}

}  // namespace hashcut::cli
