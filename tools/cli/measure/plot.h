#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hashcut::cli {

struct Series {
  std::string name;
  std::vector<double> values;  // one for each category
};

// One chart. Its scale starts at zero.
struct Panel {
  enum class Style { bars, lines };

  Style style = Style::bars;
  std::string title;
  std::string (*label)(double value) = nullptr;
  std::vector<std::string> categories;
  std::vector<Series> series;
};

// An SVG document with the panels side by side in pairs. Any bytes may stand in the texts.
std::string draw_svg(std::string_view title, const std::vector<Panel>& panels);

}  // namespace hashcut::cli
