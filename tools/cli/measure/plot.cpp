#include "tools/cli/measure/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/base/text.h"

namespace hashcut::cli {
namespace {

constexpr double panel_width = 460;
constexpr double margin = 20;
constexpr double line_height = 18;
// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array<std::string_view, 6> colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"};

std::string_view colour(size_t series) {
  return series == Graph::Series::grey ? "#555" : colours[series % colours.size()];
}

// At most `most` characters of `raw`, as XML.
std::string xml(std::string_view raw, size_t most) {
  std::string shown = printable(raw);
  std::string text;
  for (std::string_view rest = shown; !rest.empty();) {
    if (most-- == 0) return text + "…";
    std::string_view letter = rest.substr(0, std::max<size_t>(utf8_length(rest), 1));
    rest.remove_prefix(letter.size());
    if (letter == "&" || letter == "<" || letter == ">") {
      text += fmt::format("&#{};", int{letter[0]});
    } else {
      text += letter == "\uFFFE" || letter == "\uFFFF" ? "\uFFFD" : letter;  // XML forbids these two
    }
  }
  return text;
}

std::string text_at(double x, double y, std::string_view text, std::string_view attributes = "", size_t most = 56) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes, xml(text, most));
}

std::string box(double x, double y, double width, double height, std::string_view fill) {
  return fmt::format("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' fill='{}'/>\n", x, y, width, height,
                     fill);
}

std::string line(std::string_view points, size_t series, std::string_view dashes) {
  return fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='1.6' stroke-dasharray='{}'/>\n",
                     points, colour(series), dashes);
}

// Hollow ones tell apart the series that share a colour.
std::string dot(double x, double y, size_t series) {
  const bool hollow = series / colours.size() % 2 == 1;
  return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3.2' fill='{}' stroke='{}' stroke-width='1.5'/>\n", x, y,
                     hollow ? "#fff" : colour(series), colour(series));
}

// 1, 2 or 5 times a power of ten, so that at most five steps reach `most`.
double round_step(double most) {
  double power = std::pow(10, std::floor(std::log10(most / 5)));
  for (double factor : {1, 2, 5}) {
    if (5 * factor * power >= most) return factor * power;
  }
  return 10 * power;
}

// Where values lie along an axis that reaches all of `values`.
class Ruler {
 public:
  Ruler(const Axis& axis, std::vector<double> values)
      : ticks(axis.ticks), logarithmic_(axis.scale == Axis::Scale::logarithmic) {
    std::erase_if(values, [](double value) { return !(value > 0); });
    if (values.empty()) values = {1};
    const auto [least, most] = std::ranges::minmax(values);
    if (ticks.empty()) logarithmic_ ? choose_powers(least / 1.2, most * 1.2) : choose_steps(most);
    std::ranges::sort(ticks);
    // Given ticks are those of the points, which should not touch the edges.
    const double room = axis.ticks.empty() ? 0 : std::max(stretched(ticks.back()) - stretched(ticks.front()), 0.1) / 8;
    start_ = stretched(ticks.front()) - room;
    end_ = stretched(ticks.back()) + room;
  }

  bool has_place_for(double value) const { return !logarithmic_ || value > 0; }
  // From 0 to 1.
  double place(double value) const { return (stretched(value) - start_) / (end_ - start_); }

  std::vector<double> ticks;

 private:
  double stretched(double value) const { return logarithmic_ ? std::log10(value) : value; }

  void choose_steps(double most) {
    const double step = round_step(most);
    for (int i = 0; i <= std::ceil(most / step); ++i) ticks.push_back(i * step);
  }

  void choose_powers(double least, double most) {
    const int first = static_cast<int>(std::floor(std::log10(least))),
              last = static_cast<int>(std::floor(std::log10(most))) + 1;
    for (int power = first; power <= last; ++power) ticks.push_back(std::pow(10, power));
  }

  bool logarithmic_;
  double start_ = 0, end_ = 1;
};

// A panel, drawn from the top down.
struct Drawing {
  explicit Drawing(std::string_view title) : svg(text_at(0, line_height, title, "font-weight='bold' font-size='13'")) {}

  // `sample` draws the mark of a series, given its middle.
  template <typename Series, typename Sample>
  void add_legend(const std::vector<Series>& series, Sample sample) {
    for (size_t i = 0; i < series.size() && series.size() > 1; ++i) {
      const double x = i % 2 == 0 ? 50 : 260;
      if (i % 2 == 0) height += line_height;
      svg += sample(i, x, height - 4) + text_at(x + 17, height, series[i].name, "", 28);
    }
  }

  std::string svg;
  double height = line_height + 10;
};

Drawing draw(const Bars& bars) {
  constexpr double left = 150;
  constexpr double room = panel_width - left - 70;
  double highest = std::numeric_limits<double>::min();
  for (const Bars::Series& series : bars.series) highest = std::max(highest, std::ranges::max(series.values));
  Drawing drawing(bars.title);
  for (size_t i = 0; i < bars.categories.size(); ++i) {
    const double middle = drawing.height + static_cast<double>(bars.series.size()) * line_height / 2;
    drawing.svg += text_at(left - 8, middle + 3, bars.categories[i], "text-anchor='end'");
    for (size_t series = 0; series < bars.series.size(); ++series) {
      const double value = bars.series[series].values[i], length = room * value / highest;
      drawing.svg += box(left, drawing.height, std::max(length, 1.0), line_height - 2, colour(series));
      drawing.svg += text_at(left + length + 6, drawing.height + 12, bars.label(value));
      drawing.height += line_height;
    }
    drawing.height += 4;
  }
  drawing.add_legend(bars.series,
                     [](size_t series, double x, double y) { return box(x, y - 6, 11, 11, colour(series)); });
  return drawing;
}

class GraphDrawing : public Drawing {
 public:
  explicit GraphDrawing(const Graph& graph)
      : Drawing(graph.title),
        x_(graph.x, values_of(graph, &Graph::Point::x)),
        y_(graph.y, values_of(graph, &Graph::Point::y)) {
    draw_axes(graph);
    // An inner picture cuts off what leaves it.
    svg += fmt::format("<svg x='{0}' y='{1}' width='{2}' height='{3}' viewBox='{0} {1} {2} {3}'>\n", left, top, wide,
                       tall);
    for (const Graph::Series& series : graph.series) draw_line(series);
    svg += "</svg>\n";
    for (const Graph::Series& series : graph.series) draw_dots(series);
    add_legend(graph.series, [&](size_t i, double x, double y) {
      const Graph::Series& series = graph.series[i];
      return series.style == Style::theory
                 ? line(fmt::format("{},{} {},{}", x - 8, y, x + 12, y), series.colour, dashes)
                 : dot(x + 3, y, series.colour);
    });
  }

 private:
  using Style = Graph::Series::Style;
  static constexpr double left = 70, wide = panel_width - left - 10, top = 50, tall = 200;
  static constexpr std::string_view dashes = "5 3";

  // Those that must be seen.
  static std::vector<double> values_of(const Graph& graph, double Graph::Point::* coordinate) {
    std::vector<double> values;
    for (const Graph::Series& series : graph.series) {
      if (series.style == Style::theory && series.points.size() > 1) continue;
      for (const Graph::Point& point : series.points) values.push_back(point.*coordinate);
    }
    return values;
  }

  double x_of(double value) const { return left + wide * x_.place(value); }
  double y_of(double value) const { return top + tall * (1 - y_.place(value)); }
  bool has_place_for(const Graph::Point& point) const { return x_.has_place_for(point.x) && y_.has_place_for(point.y); }

  void draw_axes(const Graph& graph) {
    svg += text_at(0, top - 13, graph.y.title, "fill='#555'");
    for (const double tick : y_.ticks) {
      svg += box(left, y_of(tick), wide, 1, tick == y_.ticks.front() ? "#888" : "#e2e2e2");
      svg += text_at(left - 8, y_of(tick) + 4, tick == 0 ? "0" : graph.y.label(tick), "text-anchor='end'");
    }
    height = top + tall + line_height;
    double taken = 0;  // by the labels so far, which must not overlap
    for (const double tick : x_.ticks) {
      svg += box(x_of(tick), top + tall, 1, 4, "#888");
      const std::string label = graph.x.label(tick);
      const double half = 3.6 * static_cast<double>(label.size());
      if (x_of(tick) - half < taken) continue;
      svg += text_at(x_of(tick), height, label, "text-anchor='middle'");
      taken = x_of(tick) + half + 4;
    }
    height += line_height;
    svg += text_at(left + wide / 2, height, graph.x.title, "text-anchor='middle' fill='#555'");
  }

  void draw_line(const Graph::Series& series) {
    if (series.style == Style::dots) return;
    const bool is_theory = series.style == Style::theory;
    std::string points;
    for (const Graph::Point& point : series.points) {
      if (!has_place_for(point)) continue;
      points += is_theory && series.points.size() == 1
                    ? fmt::format("0,{0:.1f} {1},{0:.1f}", y_of(point.y), panel_width)
                    : fmt::format("{:.1f},{:.1f} ", x_of(point.x), y_of(point.y));
    }
    svg += line(points, series.colour, is_theory ? dashes : "none");
  }

  void draw_dots(const Graph::Series& series) {
    for (const Graph::Point& point : series.points) {
      if (series.style != Style::theory && has_place_for(point))
        svg += dot(x_of(point.x), y_of(point.y), series.colour);
    }
  }

  Ruler x_, y_;
};

Drawing draw(const Graph& graph) { return GraphDrawing(graph); }

}  // namespace

std::string format_bytes(double bytes) { return format_size(static_cast<uint64_t>(bytes)); }

std::string draw_svg(std::string_view title, const std::vector<Panel>& panels) {
  size_t columns = std::min<size_t>(panels.size(), 2);
  std::string body = text_at(margin, 30, title, "font-size='16' font-weight='bold'", 46 * columns);
  double top = 44;
  double bottom = top;
  for (size_t i = 0; i < panels.size(); ++i) {
    if (i % columns == 0) top = bottom;
    const Drawing drawing = std::visit([](const auto& panel) { return draw(panel); }, panels[i]);
    double left = margin + static_cast<double>(i % columns) * (panel_width + 2 * margin);
    body += fmt::format("<g transform='translate({} {})'>\n{}</g>\n", left, top, drawing.svg);
    bottom = std::max(bottom, top + drawing.height + margin);
  }
  double width = static_cast<double>(columns) * (panel_width + 2 * margin);
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='12' fill='#222'>\n{2}{3}</svg>\n",
      width, bottom, box(0, 0, width, bottom, "#fff"), body);
}

}  // namespace hashcut::cli
