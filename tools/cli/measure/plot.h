// Charts, as SVG.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace hashcut::cli {

using Labeller = std::string (*)(double value);

// Bars from zero, a group for each category.
struct Bars {
  struct Series {
    std::string name;
    std::vector<double> values;  // one for each category
  };

  std::string title;
  Labeller label = nullptr;
  std::vector<std::string> categories;
  std::vector<Series> series;
};

struct Axis {
  enum class Scale { linear, logarithmic };  // a linear one starts at zero

  std::string title;
  Labeller label = nullptr;
  Scale scale = Scale::linear;
  std::vector<double> ticks;  // default: round numbers
};

// Points that a logarithmic axis has no place for are left out.
struct Graph {
  struct Point {
    double x, y;
  };
  struct Series {
    enum class Style {
      measured,  // dots on a line
      dots,
      theory,  // a dashed line, which may run off the graph; a single point is a level
    };
    static constexpr size_t grey = SIZE_MAX;

    std::string name;
    Style style;
    size_t colour;
    std::vector<Point> points;
  };

  std::string title;
  Axis x, y;
  std::vector<Series> series;
};

using Panel = std::variant<Bars, Graph>;

// An SVG document with the panels side by side in pairs. Any bytes may stand in the texts.
std::string draw_svg(std::string_view title, const std::vector<Panel>& panels);

// A Labeller.
std::string format_bytes(double bytes);

}  // namespace hashcut::cli
