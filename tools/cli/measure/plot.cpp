#include "tools/cli/measure/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"

namespace hashcut::cli {
namespace {

constexpr double panel_width = 460;
constexpr double margin = 20;
constexpr double line_height = 18;
// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array<std::string_view, 6> colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"};

std::string_view colour(size_t series) { return colours[series % colours.size()]; }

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

double highest(const Panel& panel) {
  double most = 0;
  for (const Series& series : panel.series) most = std::max(most, std::ranges::max(series.values));
  return most > 0 ? most : 1;
}

// 1, 2 or 5 times a power of ten, so that at most five steps reach `most`.
double round_step(double most) {
  double power = std::pow(10, std::floor(std::log10(most / 5)));
  for (double factor : {1, 2, 5}) {
    if (5 * factor * power >= most) return factor * power;
  }
  return 10 * power;
}

// A panel, drawn from the top down.
class Drawing {
 public:
  explicit Drawing(const Panel& panel) : panel_(panel) {
    svg = text_at(0, height += line_height, panel.title, "font-weight='bold' font-size='13'");
    height += 10;
    panel.style == Panel::Style::bars ? draw_bars() : draw_lines();
    if (panel.series.size() > 1) draw_legend();
  }

  std::string svg;
  double height = 0;

 private:
  void draw_bars() {
    constexpr double left = 120;
    constexpr double room = panel_width - left - 80;
    for (size_t i = 0; i < panel_.categories.size(); ++i) {
      double middle = height + static_cast<double>(panel_.series.size()) * line_height / 2;
      svg += text_at(left - 8, middle + 3, panel_.categories[i], "text-anchor='end'");
      for (size_t s = 0; s < panel_.series.size(); ++s) {
        double value = panel_.series[s].values[i];
        double length = room * value / highest(panel_);
        svg += box(left, height, std::max(length, 1.0), line_height - 2, colour(s));
        svg += text_at(left + length + 6, height + 12, panel_.label(value));
        height += line_height;
      }
      height += 6;
    }
  }

  void draw_lines() {
    constexpr double left = 66;
    constexpr double tall = 170;
    double bottom = height + 6 + tall;
    double step = round_step(highest(panel_));
    double steps = std::ceil(highest(panel_) / step);
    auto y_of = [&](double value) { return bottom - tall * value / (steps * step); };
    auto x_of = [&](size_t i) {
      return left +
             (panel_width - left) * (static_cast<double>(i) + 0.5) / static_cast<double>(panel_.categories.size());
    };
    for (int i = 0; i <= steps; ++i) {
      svg += box(left, y_of(i * step), panel_width - left, 1, i == 0 ? "#888" : "#e2e2e2");
      svg += text_at(left - 8, y_of(i * step) + 4, i == 0 ? "0" : panel_.label(i * step), "text-anchor='end'");
    }
    height = bottom + line_height;
    for (size_t i = 0; i < panel_.categories.size(); ++i) {
      svg += text_at(x_of(i), height, panel_.categories[i], "text-anchor='middle'");
    }
    for (size_t s = 0; s < panel_.series.size(); ++s) {
      std::string points;
      for (size_t i = 0; i < panel_.categories.size(); ++i) {
        double y = y_of(panel_.series[s].values[i]);
        points += fmt::format("{:.1f},{:.1f} ", x_of(i), y);
        svg += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3.5' fill='{}'/>\n", x_of(i), y, colour(s));
      }
      // Dashes tell apart the series that share a colour.
      svg += fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='2' stroke-dasharray='6 {}'/>\n",
                         points, colour(s), 3 * (s / colours.size()));
    }
    height += 6;
  }

  void draw_legend() {
    for (size_t s = 0; s < panel_.series.size(); ++s) {
      double x = s % 2 == 0 ? 120 : 280;
      if (s % 2 == 0) height += line_height;
      svg += box(x, height - 10, 11, 11, colour(s)) + text_at(x + 17, height, panel_.series[s].name);
    }
  }

  const Panel& panel_;
};

}  // namespace

std::string draw_svg(std::string_view title, const std::vector<Panel>& panels) {
  size_t columns = std::min<size_t>(panels.size(), 2);
  std::string body = text_at(margin, 30, title, "font-size='16' font-weight='bold'", 46 * columns);
  double top = 44;
  double bottom = top;
  for (size_t i = 0; i < panels.size(); ++i) {
    if (i % columns == 0) top = bottom;
    Drawing drawing(panels[i]);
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
