// Results as a table for people. Its first rows set the widths and the scale, and the others are printed as they come,
// so any number of them fit the budget.
#pragma once

#include <hashcut/emit/output.h>

#include <vector>

#include "core/emit/line_format.h"
#include "core/emit/screen.h"

namespace hashcut {

class Table {
 public:
  Table(const ResultStyle& style, const Screen& screen, Append append)
      : style_(style), screen_(screen), append_(std::move(append)), part_widths_(style.shape->names.size()) {}

  void add(const Result& result);
  void finish();

 private:
  struct Row {
    std::string key;
    Decimal measure;
    double share;
  };

  void measure_up(std::string_view key, Decimal measure);
  void start();
  void print(std::string_view key, Decimal measure, double share) const;
  bool has_shares() const { return style_.measure == Measure::count || style_.measure == Measure::sum; }

  const ResultStyle& style_;
  const Screen screen_;
  const Append append_;
  std::vector<Row> first_rows_;
  size_t first_bytes_ = 0;
  bool started_ = false;

  Decimal highest_;
  size_t whole_width_ = 0, fraction_width_ = 0, bar_width_ = 0;
  std::vector<size_t> part_widths_;
};

}  // namespace hashcut
