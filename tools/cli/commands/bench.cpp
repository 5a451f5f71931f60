// bench: one job, or the classic problems, under several budgets and strategies.
#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/memory/machine.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/measure/bench_report.h"
#include "tools/cli/measure/classics.h"
#include "tools/cli/measure/plot_file.h"
#include "tools/cli/measure/repetition.h"

namespace hashcut::cli {
namespace {

constexpr Option budgets{"memory", 'm', "SIZE,...", "the budgets to try (default: 32M, 256M and the usual one)"};
constexpr Option strategies{"strategy", 0, "S,...", "the strategies to try: auto (default), bitmap, hash, sort"};
constexpr Option thread_counts{"threads", 't', "N,...", "the thread counts to try (default: every CPU allowed)"};
constexpr Option against{
    "against", 0, "COMMAND",
    "also measure this shell command, which must print the job's lines in any order; may be repeated"};
constexpr Option runs{"runs", 0, "N", "how often to run each combination (default: 3)"};
constexpr Option scales{
    "scale", 0, "X,...",
    "with no job: generate X times the usual data, which is up to 1 GB at a time; the plot of several shows growth"};

Sweep read_sweep(const Arguments& arguments) {
  Sweep sweep;
  sweep.budgets = read_list(arguments, budgets, read_budget);
  if (sweep.budgets.empty()) {
    sweep.budgets = {32 * mebibyte, 256 * mebibyte};
    std::erase_if(sweep.budgets, [](uint64_t budget) { return budget >= default_memory(); });
    sweep.budgets.push_back(default_memory());
  }
  sweep.strategies = read_list(arguments, strategies, [](const Value& value) {
    return std::string(option::strategy.choices()[value.place_among(option::strategy.choices())]);
  });
  if (sweep.strategies.empty()) sweep.strategies = {"auto"};
  sweep.threads = read_list(arguments, thread_counts,
                            [](const Value& value) { return static_cast<unsigned>(value.whole(1, most_threads)); });
  if (sweep.threads.empty()) sweep.threads = {default_threads()};
  for (const Value& value : arguments.values(against)) {
    if (arguments.operands().empty()) throw usage_error("--against needs a job to stand beside; put one after --");
    if (value.text.empty()) throw value.wanted("a shell command");
    sweep.rivals.push_back(value.text);
  }
  if (auto value = arguments.value(runs)) sweep.runs = read_runs(*value);
  if (auto value = arguments.value(option::temp_dir)) sweep.temp_dir = value->path();
  return sweep;
}

std::vector<double> read_scales(const Arguments& arguments) {
  if (!arguments.has(scales)) return {1};
  if (!arguments.operands().empty()) throw usage_error("--scale is for bench without a job");
  return read_list(arguments, scales, [](const Value& value) {
    constexpr double largest = 10;  // beyond it the integers would outgrow 32 bits
    if (value.real() > 0 && value.real() <= largest) return value.real();
    throw value.wanted(fmt::format("above 0 and at most {}", largest));
  });
}

void run(const Arguments& arguments) {
  const Sweep sweep = read_sweep(arguments);
  const std::vector<double> sizes = read_scales(arguments);
  const bool json = wants_json(arguments);
  PlotFile plot(arguments);

  ProgressLine progress(arguments);
  std::vector<Benchmark> done;
  const auto measure = [&](Benchmark benchmark, const Words& job) {
    benchmark.timings = run_sweep(sweep, benchmark.title, job, progress);
    progress.wipe();
    plot.report([&] {
      if (!json && !done.empty()) print("\n");
      json ? print_json(benchmark) : print_report(benchmark);
    });
    for (const std::string& note : benchmark.timings.notes) say(note);
    done.push_back(std::move(benchmark));
  };
  if (arguments.operands().empty()) {
    for (const double scale : sizes) {
      for_each_classic(scale, sweep.temp_dir, progress,
                       [&](const Classic& classic) { measure({classic.name, classic.title, scale}, classic.job); });
    }
  } else {
    std::string title;
    for (const std::string& word : arguments.operands()) title += (title.empty() ? "" : " ") + printable(word);
    measure({title, title}, arguments.operands());
  }
  plot.commit(sizes.size() > 1 ? draw_growth(done) : draw_budgets(done));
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
                   {"bench --strategy bitmap,hash,sort -- once --int a", "three algorithms"},
                   {"bench --against 'sort -u a' -- distinct a", "beside your own command"},
                   {"bench --scale 0.1,0.3,1 --plot growth.svg", "as the input grows"}},
      .common = {&budgets, &strategies, &thread_counts, &against, &runs, &scales, &plot, &format},
      .shared = {{"Resources", {&temp_dir, &progress, &no_progress}}},
      .run = run,
  };
}

}  // namespace hashcut::cli
