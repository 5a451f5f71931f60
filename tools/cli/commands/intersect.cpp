#include <fmt/format.h>
#include <hashcut/jobs/intersect.h>

#include "tools/cli/commands/commands.h"
#include "tools/cli/running/estimating.h"
#include "tools/cli/running/layouts.h"

namespace hashcut::cli {
namespace {

constexpr Option approx{"approx", 0, "", "use filters: every true key, and a few of A's others", Role::local};
constexpr Option bits_per_key{"bits-per-key", 0, "B", "size the filters by this instead of --fpr", Role::local};

void run(const Arguments& arguments) {
  bool approximate = arguments.has(approx);
  for (const Option* setting : {&option::fpr, &bits_per_key, &any_layout}) {
    if (arguments.has(*setting) && !approximate) throw usage_error(fmt::format("--{} needs --approx", setting->name));
  }
  arguments.refuse_together(option::fpr, bits_per_key);
  arguments.refuse_together(approx, option::estimate);
  ApproximateOptions options;
  read_set_job(arguments, options);
  if (auto value = arguments.value(option::fpr)) options.fpr = value->rate();
  if (auto value = arguments.value(bits_per_key)) options.bits_per_key = value->real();
  if (auto value = arguments.value(any_layout)) options.layout = read_any_layout(*value);
  options.operands = read_operands(arguments, option::with);
  if (arguments.has(option::estimate))
    return print_estimate(arguments, options.resources, [&] { return estimate_intersection(options); });
  Session session(arguments, options.resources);
  Output output = session.output();
  session.finish(approximate ? intersect_approximately(options, output) : intersect(options, output));
}

}  // namespace

Command intersect_command() {
  using namespace option;
  return {
      .name = "intersect",
      .summary = "the keys that are in every operand",
      .forms = {"A B [C...]", "A... --with B..."},
      .details =
          "Prints each key that is in all the operands, once. Nothing has to be sorted first. Give a selector "
          "or --match once for all operands, or once for each in their order.",
      .examples = {{"intersect a.txt b.txt", "shared lines"},
                   {"intersect --ip may/*.gz --with june/*.gz", "visitors who came back"},
                   {"intersect -c id -c user a.csv b.csv", "a column for each file"},
                   {"intersect --approx --fpr 0.001 a b", "faster, with a few extras"}},
      .common = {&with, &approx, &fpr, &bits_per_key, &any_layout, &total, &estimate, &rows, &addresses, &integers,
                 &memory},
      .shared = set_sections(),
      .run = run,
  };
}

}  // namespace hashcut::cli
