#include "tools/cli/measure/bench_report.h"

#include <fmt/format.h>
#include <hashcut/base/resources.h>

#include <algorithm>

#include "core/base/text.h"
#include "tools/cli/measure/plot.h"
#include "tools/cli/measure/table.h"
#include "tools/cli/running/json.h"

namespace hashcut::cli {
namespace {

using Runs = std::vector<Statistics>;
using Style = Graph::Series::Style;
constexpr auto logarithmic = Axis::Scale::logarithmic;

double best_time(const Runs& runs) { return std::ranges::min(runs, {}, &Statistics::seconds).seconds; }
double worst_time(const Runs& runs) { return std::ranges::max(runs, {}, &Statistics::seconds).seconds; }
uint64_t peak(const Runs& runs, uint64_t Statistics::* bytes) { return std::ranges::max(runs, {}, bytes).*bytes; }

Fields fields_of(const Combination& combination, const Statistics& run, uint64_t number) {
  return with_statistics({{"memory_bytes", combination.memory},
                          {"strategy", combination.strategy},
                          {"threads", uint64_t{combination.threads}},
                          {"run", number},
                          {"strategy_used", run.strategy},
                          {"threads_used", uint64_t{run.threads}}},
                         run);
}

// The same members as in the other rows, null where only hashcut could tell.
Fields fields_of(const Rival& rival, const Statistics& run, uint64_t number) {
  Fields fields{{"strategy", "against"},  {"command", rival.command}, {"run", number},
                {"results", run.results}, {"seconds", run.seconds},   {"peak_memory_bytes", run.peak_memory_bytes}};
  for (const auto& other : fields_of(Combination{}, {}, 0)) {
    if (!std::ranges::contains(fields, other.first, &Fields::value_type::first))
      fields.emplace_back(other.first, nullptr);
  }
  return fields;
}

void add_point(Graph& graph, const std::string& name, Graph::Point point, Style style = Style::measured) {
  auto series = std::ranges::find(graph.series, name, &Graph::Series::name);
  if (series == graph.series.end()) series = graph.series.insert(series, {name, style, graph.series.size(), {}});
  series->points.insert(std::ranges::upper_bound(series->points, point.x, {}, &Graph::Point::x), point);
  if (!std::ranges::contains(graph.x.ticks, point.x)) graph.x.ticks.push_back(point.x);
}

std::string format_records(double records) { return with_commas(static_cast<uint64_t>(records)); }

}  // namespace

void print_json(const Benchmark& benchmark) {
  const auto print_runs = [&](const auto& measured) {
    for (size_t i = 0; i < measured.runs.size(); ++i) {
      Fields fields = fields_of(measured, measured.runs[i], i + 1);
      fields.emplace(fields.begin(), "job", benchmark.title);
      if (benchmark.scale) fields.emplace_back("scale", *benchmark.scale);
      print(json_line(fields));
    }
  };
  std::ranges::for_each(benchmark.timings.combinations, print_runs);
  std::ranges::for_each(benchmark.timings.rivals, print_runs);
}

void print_report(const Benchmark& benchmark) {
  std::vector<Row> rows{
      {"budget", "strategy", "threads", "best time", "worst time", "peak memory", "temp space", "results"}};
  const auto add_row = [&](Row row, const Runs& runs, const std::string& temp_space) {
    row.insert(row.end(), {format_seconds(best_time(runs)), format_seconds(worst_time(runs)),
                           format_size(peak(runs, &Statistics::peak_memory_bytes)), temp_space,
                           with_commas(runs.front().results)});
    rows.push_back(row);
  };
  for (const Combination& combination : benchmark.timings.combinations) {
    const Statistics& first = combination.runs.front();
    std::string strategy = combination.strategy;
    if (first.strategy != strategy) strategy += ": " + first.strategy;
    std::string threads = std::to_string(combination.threads);
    if (first.threads != combination.threads) threads = fmt::format("{} of {}", first.threads, threads);
    add_row({format_size(combination.memory), strategy, threads}, combination.runs,
            format_size(peak(combination.runs, &Statistics::peak_temp_bytes)));
  }
  const std::vector<Rival>& rivals = benchmark.timings.rivals;
  std::string commands;
  for (size_t i = 0; i < rivals.size(); ++i) {
    const std::string name = rivals.size() == 1 ? "against" : fmt::format("against {}", i + 1);
    add_row({"-", name, "-"}, rivals[i].runs, "-");
    commands += fmt::format("{}: {}\n", name, printable(rivals[i].command));
  }
  print(benchmark.title + '\n' + commands);
  print_table(rows);
}

std::string draw_budgets(const std::vector<Benchmark>& benchmarks) {
  std::vector<Panel> panels;
  for (const Benchmark& benchmark : benchmarks) {
    // A rival may well take a hundred times as long.
    const Axis::Scale scale = benchmark.timings.rivals.empty() ? Axis::Scale::linear : logarithmic;
    Graph graph{benchmark.title, {"budget", format_bytes, logarithmic}, {"best time", format_seconds, scale}};
    for (const Combination& combination : benchmark.timings.combinations) {
      add_point(graph, combination.method(), {static_cast<double>(combination.memory), best_time(combination.runs)});
    }
    for (const Rival& rival : benchmark.timings.rivals) {
      add_point(graph, rival.command, {graph.x.ticks.front(), best_time(rival.runs)}, Style::theory);
    }
    panels.emplace_back(graph);
  }
  return draw_svg("Time against memory budget", panels);
}

std::string draw_growth(const std::vector<Benchmark>& benchmarks) {
  const Axis records{"records", format_records, logarithmic};
  std::vector<Panel> panels;
  for (const Benchmark& first : benchmarks) {
    if (first.scale != benchmarks.front().scale) break;
    Graph time{first.name, records, {"best time", format_seconds, logarithmic}};
    Graph memory{"", records, {"peak memory", [](double mebibytes) { return fmt::format("{:g} MiB", mebibytes); }}};
    for (const Benchmark& benchmark : benchmarks) {
      if (benchmark.name != first.name) continue;
      for (const Combination& combination : benchmark.timings.combinations) {
        const std::string name = fmt::format("{}, {}", format_size(combination.memory), combination.method());
        const auto size = static_cast<double>(combination.runs.front().records);
        add_point(time, name, {size, best_time(combination.runs)});
        add_point(memory, name,
                  {size, static_cast<double>(peak(combination.runs, &Statistics::peak_memory_bytes)) / mebibyte});
      }
    }
    panels.insert(panels.end(), {time, memory});
  }
  return draw_svg("Time and memory as the input grows", panels);
}

}  // namespace hashcut::cli
