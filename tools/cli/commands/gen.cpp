#include <unistd.h>

#include <algorithm>

#include "core/memory/machine.h"
#include "tools/cli/commands/commands.h"
#include "tools/generate/generate.h"

namespace hashcut::cli {
namespace {

constexpr std::string_view form = "log|ips|ipv6|ints|ids|queries|urls -n N";
constexpr Option records{"records", 'n', "N", "how many lines to write; 1e9 is understood"};
constexpr Option keys{"distinct", 0, "N", "how many keys to draw from (default: as many as records)"};
constexpr Option first_key{"first-key", 0, "N", "the number of the first of those keys (default: 0)"};
constexpr Option skew{"skew", 0, "flat|zipf|sequential|shuffled",
                      "how keys are drawn (default: flat for ints and ids, else zipf)"};
constexpr Option seed{"seed", 0, "N", "another seed draws another sample of the same keys (default: 0)"};

template <typename Meaning>
Meaning look_up(const Value& value, std::string_view names, const std::map<std::string, Meaning>& meanings) {
  std::vector<std::string_view> choices = pieces(names, '|');
  return meanings.at(std::string(choices[value.place_among(choices)]));
}

void run(const Arguments& arguments) {
  if (arguments.operands().size() != 1) throw arguments.mistake("gen takes one kind of record");
  GenerateOptions options;
  options.kind =
      look_up({"the kind of record", arguments.operands().front()}, pieces(form, ' ').front(), record_kinds());
  options.records = arguments.required(records).whole();
  if (auto value = arguments.value(keys)) options.distinct = value->whole(1);
  if (auto value = arguments.value(first_key)) options.first_key = value->whole();
  if (auto value = arguments.value(skew)) options.skew = look_up(*value, skew.value, skews());
  if (auto value = arguments.value(seed)) options.seed = value->whole();
  unsigned threads = read_resources(arguments).threads;
  options.threads = std::min(threads > 0 ? threads : default_threads(), threads_with_room(least_memory));

  std::optional<std::string> path = output_path(arguments);
  OutputFile output = path ? OutputFile(*path) : OutputFile(STDOUT_FILENO);
  generate(options, [&](std::string_view lines) { output.write(lines); });
  commit_last(output);
}

}  // namespace

Command gen_command() {
  return {
      .name = "gen",
      .summary = "write test data",
      .forms = {form},
      .details =
          "Writes the same bytes for the same arguments. Each line is made from a numbered key, so --first-key "
          "and --distinct set how far two files overlap. ints are the numbers themselves; ids are spread over "
          "64 bits.",
      .examples = {{"gen log -n 1e8 | hashcut top --ip", "a 17 GB log, never stored"},
                   {"gen ints -n 1e7 --distinct 1e6 -o ids.txt", "each about ten times"}},
      .common = {&records, &keys, &first_key, &skew, &seed, &option::output, &option::threads},
      .run = run,
  };
}

}  // namespace hashcut::cli
