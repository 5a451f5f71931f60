#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/measure/comparison.h"
#include "tools/cli/measure/plot.h"
#include "tools/cli/measure/plot_file.h"
#include "tools/cli/measure/table.h"
#include "tools/cli/running/json.h"

namespace hashcut::cli {
namespace {

constexpr Option rates{"fpr", 0, "P,...", "the rates of false positives to try (default: 0.1,0.01,0.001)"};
constexpr Option sizes{"bits-per-key", 0, "B,...", "the filter sizes to try"};

std::vector<Method> read_methods(const Arguments& arguments) {
  std::vector<Value> rate_list = arguments.items(rates);
  if (rate_list.empty() && !arguments.has(sizes)) rate_list = Value{"--fpr", "0.1,0.01,0.001"}.list();
  Words approx{"--approx"};
  if (read_layout(arguments)) approx.push_back("--layout=" + arguments.values(option::layout).back().text);
  std::vector<Method> methods;
  auto add = [&](const Value& value, const std::string& name) {
    methods.push_back({"bloom " + name, approx});
    methods.back().words.push_back(value.label + '=' + value.text);
  };
  for (const Value& rate : rate_list) add(rate, format_rate(rate.rate()));
  for (const Value& size : arguments.items(sizes)) {
    if (size.real() <= 0) throw size.wanted("more than 0");
    add(size, fmt::format("{:g} bits", size.real()));
  }
  return methods;
}

// The options that every run gets.
Words job_words(const Arguments& arguments) {
  const Options own{&rates,          &sizes,        &option::layout,   &option::with,
                    &option::format, &option::plot, &option::progress, &option::no_progress};
  Words words;
  for (const Arguments::Given& given : arguments.given()) {
    if (std::ranges::count(own, given.option) > 0) continue;
    words.push_back(given.option->is_flag() ? given.value.label : given.value.label + '=' + given.value.text);
  }
  return words;
}

void print_json(const std::vector<Trial>& trials) {
  for (const Trial& trial : trials) {
    print(json_line(with_statistics({{"method", trial.is_exact() ? "exact" : "bloom"},
                                     {"fpr", trial.statistics.predicted_fpr},
                                     {"measured_fpr", trial.measured_fpr},
                                     {"false_positives", trial.false_positives},
                                     {"false_negatives", trial.false_negatives}},
                                    trial.statistics)));
  }
}

void print_report(const std::vector<Trial>& trials) {
  std::vector<Row> rows{{"method", "time", "peak memory", "temp space", "bits/key", "results", "false pos.",
                         "false neg.", "rate predicted", "rate measured"}};
  for (const Trial& trial : trials) {
    const Statistics& run = trial.statistics;
    rows.push_back({trial.method.name, format_seconds(run.seconds), format_size(run.peak_memory_bytes),
                    format_size(run.peak_temp_bytes), trial.is_exact() ? "-" : fmt::format("{:.1f}", run.bits_per_key),
                    with_commas(run.results), with_commas(trial.false_positives), with_commas(trial.false_negatives),
                    format_rate(run.predicted_fpr), format_rate(trial.measured_fpr)});
  }
  print_table(rows);
}

std::string draw(const std::vector<Trial>& trials) {
  auto series = [&](std::string name, auto measure) {
    Series made{std::move(name), {}};
    for (const Trial& trial : trials) made.values.push_back(static_cast<double>(measure(trial)));
    return made;
  };
  auto bytes = [](double size) { return format_size(static_cast<uint64_t>(size)); };
  std::vector<std::string> names(trials.size());
  std::ranges::transform(trials, names.begin(), [](const Trial& trial) { return trial.method.name; });
  constexpr auto bars = Panel::Style::bars;
  return draw_svg(
      fmt::format("Exact and approximate intersection of {} records, in a budget of {}",
                  with_commas(trials.front().statistics.records), format_size(trials.front().statistics.memory_bytes)),
      {{bars, "Time", format_seconds, names, {series("", [](auto& t) { return t.statistics.seconds; })}},
       {bars,
        "Filter size",
        [](double bits) { return fmt::format("{:.3g} bits/key", bits); },
        names,
        {series("", [](auto& t) { return t.statistics.bits_per_key; })}},
       {bars,
        "Space",
        bytes,
        names,
        {series("peak memory", [](auto& t) { return t.statistics.peak_memory_bytes; }),
         series("temporary files", [](auto& t) { return t.statistics.peak_temp_bytes; })}},
       {bars,
        "False positives",
        format_rate,
        names,
        {series("predicted", [](auto& t) { return t.statistics.predicted_fpr; }),
         series("measured", [](auto& t) { return t.measured_fpr; })}}});
}

void run(const Arguments& arguments) {
  SubtractOptions job;
  read_job(arguments, job);
  std::vector<Operand> operands = read_operands(arguments, option::with);
  if (operands.size() != 2) throw arguments.mistake("compare takes two operands");
  job.input = operands[0];
  job.minus = operands[1];
  std::vector<Method> methods = read_methods(arguments);
  bool json = wants_json(arguments);
  PlotFile plot(arguments);

  ProgressLine progress(arguments);
  std::vector<Trial> trials = compare_methods(job, job_words(arguments), methods, progress);
  progress.wipe();
  plot.report([&] { json ? print_json(trials) : print_report(trials); });
  for (const std::string& note : trials.front().statistics.notes) say(note);
  plot.commit(draw(trials));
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
          "the false positives over the distinct keys of A that B lacks.",
      .examples = {{"compare a.txt b.txt", "three error rates"},
                   {"compare --bits-per-key 4,8,16 -m 64M a b", "three filter sizes"},
                   {"compare --plot gain.svg a.txt b.txt", "with a picture"}},
      .common = {&rates, &sizes, &layout, &with, &plot, &format, &memory},
      .shared = {key_section(), record_section(), {"Resources", {&threads, &temp_dir, &progress, &no_progress}}},
      .run = run,
  };
}

}  // namespace hashcut::cli
