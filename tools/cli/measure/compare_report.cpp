#include "tools/cli/measure/compare_report.h"

#include <fmt/format.h>
#include <hashcut/sets/filter_shape.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/probe/fuse_filter.h"
#include "tools/cli/measure/plot.h"
#include "tools/cli/measure/table.h"
#include "tools/cli/running/json.h"
#include "tools/cli/running/layouts.h"

namespace hashcut::cli {
namespace {

using Style = Graph::Series::Style;

template <typename Content>
Fields::value_type::second_type or_null(const std::optional<Content>& value) {
  if (!value) return nullptr;
  return *value;
}

std::string format_share(std::optional<double> share) { return share ? format_rate(*share) : "-"; }

// Rounded down, so that only a result with no error has 100%.
std::string format_precision(std::optional<double> precision) {
  return precision ? fmt::format("{:g}%", std::floor(*precision * 1e4) / 100) : "-";
}

bool has_one_budget(const std::vector<Trial>& trials) {
  return trials.front().statistics.memory_bytes == trials.back().statistics.memory_bytes;
}

// For a large set. A fuse filter's fingerprint has whole bits, so it reaches its line only at powers of two.
double rate_in_theory(FilterLayout layout, double bits_per_key) {
  constexpr uint64_t keys = 10'000'000;
  if (layout != FilterLayout::fuse)
    return FilterShape::for_bits_per_key(layout, keys, bits_per_key).predicted_fpr(keys);
  return std::exp2(-bits_per_key * keys / static_cast<double>(FuseFilter::cells_for(keys)));
}

template <typename Rate>
std::vector<Graph::Point> curve(double most_bits, Rate rate_at) {
  constexpr int steps = 100;
  std::vector<Graph::Point> points{{0, 1}};
  for (int step = 1; step <= steps; ++step)
    points.push_back({most_bits * step / steps, rate_at(most_bits * step / steps)});
  return points;
}

Graph error_against_size(const std::vector<Trial>& trials) {
  Graph graph{"Error against size",
              {"bits a key", [](double bits) { return fmt::format("{:g}", bits); }},
              {"rate of false positives", format_rate, Axis::Scale::logarithmic}};
  double most_bits = 1;  // beyond the end of the axis, but not so far that a rate is lost
  for (const Trial& trial : trials) {
    if (!trial.is_exact()) most_bits = std::clamp(2 * trial.statistics.bits_per_key, most_bits, 200.0);
  }
  for (const FilterLayout layout : {FilterLayout::blocked, FilterLayout::classic, FilterLayout::fuse}) {
    const size_t colour = graph.series.size() / 2;
    Graph::Series measured{layout_name(layout) + ", measured", Style::dots, colour, {}};
    for (const Trial& trial : trials) {
      if (trial.method.layout == layout)
        measured.points.push_back({trial.statistics.bits_per_key, trial.measured_fpr.value_or(0)});
    }
    if (measured.points.empty()) continue;
    graph.series.push_back(measured);
    graph.series.push_back({layout_name(layout) + ", in theory", Style::theory, colour,
                            curve(most_bits, [&](double bits) { return rate_in_theory(layout, bits); })});
  }
  graph.series.push_back({"the bound, log2(1/rate)", Style::theory, Graph::Series::grey,
                          curve(most_bits, [](double bits) { return std::exp2(-bits); })});
  return graph;
}

// A group of bars for each method, with one for each budget.
template <typename Number>
Bars bars_of(const std::vector<Trial>& trials, std::string title, Labeller label, Number Statistics::* member) {
  Bars bars{std::move(title), label, {}, {}};
  for (const Trial& trial : trials) {
    if (trial.is_exact()) bars.series.push_back({"in " + format_size(trial.statistics.memory_bytes), {}});
    if (bars.series.size() == 1) bars.categories.push_back(trial.method.name);
    bars.series.back().values.push_back(static_cast<double>(trial.statistics.*member));
  }
  return bars;
}

}  // namespace

void print_json(const std::vector<Trial>& trials) {
  for (const Trial& trial : trials) {
    const std::optional<FilterLayout> layout = trial.method.layout;
    print(json_line(with_statistics({{"method", layout ? "bloom" : "exact"},
                                     {"layout", or_null(layout ? std::optional(layout_name(*layout)) : std::nullopt)},
                                     {"fpr", trial.statistics.predicted_fpr},
                                     {"measured_fpr", or_null(trial.measured_fpr)},
                                     {"precision", or_null(trial.precision)},
                                     {"false_positives", trial.false_positives},
                                     {"false_negatives", trial.false_negatives}},
                                    trial.statistics)));
  }
}

void print_report(const std::vector<Trial>& trials) {
  std::vector<Row> rows{{"method", "budget", "time", "peak memory", "temp space", "bits/key", "results", "false pos.",
                         "false neg.", "rate predicted", "rate measured", "precision"}};
  for (const Trial& trial : trials) {
    const Statistics& run = trial.statistics;
    rows.push_back(
        {trial.method.name, format_size(run.memory_bytes), format_seconds(run.seconds),
         format_size(run.peak_memory_bytes), format_size(run.peak_temp_bytes), fmt::format("{:.1f}", run.bits_per_key),
         with_commas(run.results), with_commas(trial.false_positives), with_commas(trial.false_negatives),
         format_rate(run.predicted_fpr), format_share(trial.measured_fpr), format_precision(trial.precision)});
  }
  if (has_one_budget(trials)) {
    for (Row& row : rows) row.erase(row.begin() + 1);
  }
  print_table(rows);
}

std::string draw_trials(const std::vector<Trial>& trials) {
  const Statistics& first = trials.front().statistics;
  const auto bits = [](double count) { return fmt::format("{:.1f}", count); };
  return draw_svg(
      fmt::format("Exact and approximate intersection of {} records{}", with_commas(first.records),
                  has_one_budget(trials) ? ", in a budget of " + format_size(first.memory_bytes) : ""),
      {error_against_size(trials), bars_of(trials, "Bits for each key of B", bits, &Statistics::bits_per_key),
       bars_of(trials, "Time", format_seconds, &Statistics::seconds),
       bars_of(trials, "Temporary space", format_bytes, &Statistics::peak_temp_bytes),
       bars_of(trials, "Peak memory", format_bytes, &Statistics::peak_memory_bytes)});
}

}  // namespace hashcut::cli
