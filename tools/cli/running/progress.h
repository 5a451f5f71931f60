#pragma once

#include <hashcut/base/resources.h>

#include <chrono>
#include <mutex>
#include <string>

#include "tools/cli/running/terminal.h"
#include "tools/cli/syntax/arguments.h"

namespace hashcut::cli {

// Progress on standard error. On a terminal it is one line, which a quick job never shows and a finished one wipes.
// Elsewhere --progress asks for it, and gets a plain line now and then. Thread-safe.
class ProgressLine {
 public:
  explicit ProgressLine(const Arguments& arguments);
  ~ProgressLine() { wipe(); }

  bool is_wanted() const { return wanted_; }
  void update(const Progress& progress);
  // Names a step that has no measure of its own.
  void announce(std::string_view step);
  void wipe();
  // Shows no more, unless --progress insists. For when results may reach the same screen.
  void make_way();

 private:
  using Clock = std::chrono::steady_clock;

  std::string describe(const Progress& progress, double seconds) const;
  void draw(std::string text);

  std::mutex mutex_;
  Screen screen_;
  bool forced_ = false;
  bool wanted_ = false;
  bool drawn_ = false;
  std::string phase_;
  uint64_t done_ = 0;
  Clock::time_point phase_start_ = Clock::now();
  Clock::time_point next_draw_;
};

}  // namespace hashcut::cli
