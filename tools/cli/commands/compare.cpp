// compare: the exact intersection beside approximate ones.
#include <fmt/format.h>

#include <algorithm>

#include "core/memory/machine.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/measure/compare_report.h"
#include "tools/cli/measure/plot_file.h"
#include "tools/cli/measure/repetition.h"
#include "tools/cli/running/layouts.h"

namespace hashcut::cli {
namespace {

constexpr Option rates{"fpr", 0, "P,...", "the rates of false positives to try (default: 0.1,0.01,0.001)"};
constexpr Option sizes{"bits-per-key", 0, "B,...", "the filter sizes to try"};
constexpr Option layouts{"layout", 0, "L,...", "the filters to try: blocked (default), classic, fuse"};
constexpr Option budgets{"memory", 'm', "SIZE,...", "the budgets to try (default: the usual one)"};
constexpr Option runs{"runs", 0, "N", "run each N times, and report the best time (default: 1)"};

double read_size(const Value& value) {
  if (value.real() <= 0) throw value.wanted("more than 0");
  return value.real();
}

std::vector<Method> read_methods(const Arguments& arguments) {
  std::vector<double> rate_list = read_list(arguments, rates, [](const Value& value) { return value.rate(); });
  if (rate_list.empty() && !arguments.has(sizes)) rate_list = {0.1, 0.01, 0.001};
  std::vector<FilterLayout> layout_list = read_list(arguments, layouts, read_any_layout);
  if (layout_list.empty()) layout_list = {FilterLayout::blocked};
  std::vector<Method> methods;
  for (const FilterLayout layout : layout_list) {
    const auto add = [&](const std::string& setting, const std::string& word) {
      methods.push_back(
          {layout_name(layout) + ' ' + setting, layout, {"--approx", "--layout=" + layout_name(layout), word}});
    };
    for (const double rate : rate_list) add(format_rate(rate), fmt::format("--fpr={}", rate));
    for (const double size : read_list(arguments, sizes, read_size))
      add(fmt::format("{:g} bits", size), fmt::format("--bits-per-key={}", size));
  }
  return methods;
}

// The options that every run gets.
Words job_words(const Arguments& arguments) {
  const Options own{&rates,        &sizes,          &layouts,      &budgets,          &runs,
                    &option::with, &option::format, &option::plot, &option::progress, &option::no_progress};
  Words words;
  for (const Arguments::Given& given : arguments.given()) {
    if (std::ranges::contains(own, given.option)) continue;
    words.push_back(given.option->is_flag() ? given.value.label : given.value.label + '=' + given.value.text);
  }
  return words;
}

Comparison read_comparison(const Arguments& arguments) {
  Comparison comparison;
  read_job(arguments, comparison.job);
  const std::vector<Operand> operands = read_operands(arguments, option::with);
  if (operands.size() != 2) throw arguments.mistake("compare takes two operands");
  comparison.job.input = operands[0];
  comparison.job.minus = operands[1];
  comparison.job_words = job_words(arguments);
  comparison.approximate = read_methods(arguments);
  comparison.budgets = read_list(arguments, budgets, read_budget);
  if (comparison.budgets.empty()) comparison.budgets = {std::max(least_memory, default_memory())};
  if (auto value = arguments.value(runs)) comparison.runs = read_runs(*value);
  return comparison;
}

void run(const Arguments& arguments) {
  const Comparison comparison = read_comparison(arguments);
  const bool json = wants_json(arguments);
  PlotFile plot(arguments);

  ProgressLine progress(arguments);
  const std::vector<Trial> trials = compare_methods(comparison, progress);
  progress.wipe();
  plot.report([&] { json ? print_json(trials) : print_report(trials); });
  for (const std::string& note : trials.front().statistics.notes) say(note);
  plot.commit(draw_trials(trials));
}

}  // namespace

Command compare_command() {
  using namespace option;
  return {
      .name = "compare",
      .summary = "what an approximate intersection gains and loses on your data",
      .forms = {"A B", "A... --with B..."},
      .details =
          "Runs the exact intersection, then the approximate one at each setting, each in a process of its own. "
          "Reports time, memory and temporary space, and the errors found in the results. The measured rate is "
          "the false positives over the distinct keys of A that B lacks. To see how two files differ, use hashcut "
          "diff.",
      .examples = {{"compare a.txt b.txt", "three error rates"},
                   {"compare --bits-per-key 4,8,16 -m 64M a b", "three filter sizes"},
                   {"compare --layout blocked,classic,fuse --plot p.svg a b", "three kinds, with a picture"}},
      .common = {&rates, &sizes, &layouts, &budgets, &runs, &with, &plot, &format},
      .shared = {key_section(),
                 record_section(),
                 {"Resources", {&threads, &temp_dir, &temp_limit, &progress, &no_progress}}},
      .run = run,
  };
}

}  // namespace hashcut::cli
