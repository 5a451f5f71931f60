#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/memory/machine.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/measure/classics.h"
#include "tools/cli/measure/plot.h"
#include "tools/cli/measure/plot_file.h"
#include "tools/cli/measure/sweep.h"
#include "tools/cli/measure/table.h"
#include "tools/cli/running/json.h"

namespace hashcut::cli {
namespace {

constexpr Option budgets{"memory", 'm', "SIZE,...", "the budgets to try (default: 32M, 256M and the usual one)"};
constexpr Option strategies{"strategy", 0, "S,...", "the strategies to try: auto (default), bitmap, hash"};
constexpr Option thread_counts{"threads", 't', "N,...", "the thread counts to try (default: every CPU allowed)"};
constexpr Option runs{"runs", 0, "N", "how often to run each combination (default: 3)"};
constexpr Option scale{"scale", 0, "X", "with no job: generate X times the usual data, which is up to 1 GB at a time"};

Sweep read_sweep(const Arguments& arguments) {
  Sweep sweep;
  for (const Value& value : arguments.items(budgets)) {
    if (value.size() < least_memory) throw value.wanted("at least 16M");
    sweep.budgets.push_back(value.size());
  }
  if (sweep.budgets.empty()) {
    sweep.budgets = {32 * mebibyte, 256 * mebibyte};
    std::erase_if(sweep.budgets, [](uint64_t budget) { return budget >= default_memory(); });
    sweep.budgets.push_back(default_memory());
  }
  for (const Value& value : arguments.items(strategies)) {
    sweep.strategies.emplace_back(option::strategy.choices()[value.place_among(option::strategy.choices())]);
  }
  if (sweep.strategies.empty()) sweep.strategies = {"auto"};
  for (const Value& value : arguments.items(thread_counts)) sweep.threads.push_back(value.whole(1, most_threads));
  if (sweep.threads.empty()) sweep.threads = {default_threads()};
  if (auto value = arguments.value(runs)) sweep.runs = value->whole(1, 1000);
  if (auto value = arguments.value(option::temp_dir)) sweep.temp_dir = value->path();
  return sweep;
}

double read_scale(const Arguments& arguments) {
  constexpr double largest = 10;  // beyond it the integers would outgrow 32 bits
  auto value = arguments.value(scale);
  if (!value) return 1;
  if (!arguments.operands().empty()) throw usage_error("--scale is for bench without a job");
  if (value->real() <= 0 || value->real() > largest)
    throw value->wanted(fmt::format("above 0 and at most {}", largest));
  return value->real();
}

std::vector<double> sorted_seconds(const Combination& combination) {
  std::vector<double> seconds(combination.runs.size());
  std::ranges::transform(combination.runs, seconds.begin(), &Statistics::seconds);
  std::ranges::sort(seconds);
  return seconds;
}

void print_json(const std::string& title, const std::vector<Combination>& combinations) {
  for (const Combination& combination : combinations) {
    uint64_t number = 0;
    for (const Statistics& run : combination.runs) {
      print(json_line(with_statistics({{"job", title},
                                       {"memory_bytes", combination.memory},
                                       {"strategy", combination.strategy},
                                       {"threads", uint64_t{combination.threads}},
                                       {"run", ++number},
                                       {"strategy_used", run.strategy},
                                       {"threads_used", uint64_t{run.threads}}},
                                      run)));
    }
  }
}

void print_report(const std::vector<Combination>& combinations) {
  std::vector<Row> rows{
      {"budget", "strategy", "threads", "best time", "worst time", "peak memory", "temp space", "results"}};
  for (const Combination& combination : combinations) {
    auto peak = [&](uint64_t Statistics::*bytes) {
      return format_size(std::ranges::max(combination.runs, {}, bytes).*bytes);
    };
    const Statistics& first = combination.runs.front();
    std::string strategy = combination.strategy;
    if (first.strategy != strategy) strategy += ": " + first.strategy;
    std::string threads = std::to_string(combination.threads);
    if (first.threads != combination.threads) threads = fmt::format("{} of {}", first.threads, threads);
    std::vector<double> seconds = sorted_seconds(combination);
    rows.push_back({format_size(combination.memory), strategy, threads, format_seconds(seconds.front()),
                    format_seconds(seconds.back()), peak(&Statistics::peak_memory_bytes),
                    peak(&Statistics::peak_temp_bytes), with_commas(first.results)});
  }
  print_table(rows);
}

Panel panel_of(const std::string& title, const Sweep& sweep, const std::vector<Combination>& combinations) {
  Panel panel{Panel::Style::lines, title, format_seconds, {}, {}};
  for (uint64_t budget : sweep.budgets) panel.categories.push_back(format_size(budget));
  for (size_t i = 0; i < combinations.size(); ++i) {
    if (i % sweep.budgets.size() == 0) panel.series.push_back({combinations[i].method(), {}});
    panel.series.back().values.push_back(sorted_seconds(combinations[i]).front());
  }
  return panel;
}

void run(const Arguments& arguments) {
  Sweep sweep = read_sweep(arguments);
  double size = read_scale(arguments);
  bool json = wants_json(arguments);
  PlotFile plot(arguments);

  ProgressLine progress(arguments);
  std::vector<Panel> panels;
  auto measure = [&](const std::string& title, const Words& job) {
    std::vector<Combination> combinations = run_sweep(sweep, title, job, progress);
    progress.wipe();
    plot.report([&] {
      if (!json) print(fmt::format("{}{}\n", panels.empty() ? "" : "\n", title));
      json ? print_json(title, combinations) : print_report(combinations);
    });
    for (const std::string& note : combinations.front().runs.front().notes) say(note);
    panels.push_back(panel_of(title, sweep, combinations));
  };
  if (arguments.operands().empty()) {
    for_each_classic(size, sweep.temp_dir, progress, measure);
  } else {
    std::string title;
    for (const std::string& word : arguments.operands()) title += (title.empty() ? "" : " ") + printable(word);
    measure(title, arguments.operands());
  }
  plot.commit(draw_svg("Best time against memory budget", panels));
}

}  // namespace

Command bench_command() {
  using namespace option;
  return {
      .name = "bench",
      .summary = "time a job under several budgets, strategies and thread counts",
      .forms = {"[OPTION...] [-- JOB...]"},
      .details =
          "Runs the job under each combination, each time in a process of its own, and fails if two results "
          "differ. With no job it runs the classic problems on generated data, which takes about a minute.",
      .examples = {{"bench", "the classic problems"},
                   {"bench -m 16M,1G -- top --ip access.log", "what more memory buys"},
                   {"bench --strategy bitmap,hash -- once --int a", "two algorithms"}},
      .common = {&budgets, &strategies, &thread_counts, &runs, &scale, &plot, &format},
      .shared = {{"Resources", {&temp_dir, &progress, &no_progress}}},
      .run = run,
  };
}

}  // namespace hashcut::cli
