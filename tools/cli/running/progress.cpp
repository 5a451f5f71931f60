#include "tools/cli/running/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "tools/cli/running/options.h"

namespace hashcut::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto quick_job = 500ms;
constexpr auto plain_interval = 5s;
constexpr double steady_after_seconds = 0.2;
constexpr std::string_view erase_line = "\r\x1b[K";

bool in_background() { return tcgetpgrp(STDERR_FILENO) > 0 && tcgetpgrp(STDERR_FILENO) != getpgrp(); }

}  // namespace

ProgressLine::ProgressLine(const Arguments& arguments) : screen_(STDERR_FILENO), wanted_(screen_.takes_escapes) {
  for (const Arguments::Given& given : arguments.given()) {
    if (given.option == &option::progress || given.option == &option::no_progress) {
      wanted_ = forced_ = given.option == &option::progress;
    }
  }
  next_draw_ = Clock::now() + (forced_ ? 0ms : quick_job);
}

void ProgressLine::update(const Progress& progress) {
  std::lock_guard lock(mutex_);
  Clock::time_point now = Clock::now();
  // A phase may get a new name halfway, or start again under the same one.
  bool restarted = progress.done == 0 || progress.done < done_;
  bool new_phase = progress.phase != phase_;
  if (restarted) phase_start_ = now;
  phase_ = progress.phase;
  done_ = progress.done;
  if (!wanted_ || (now < next_draw_ && !(forced_ && new_phase))) return;
  if (!screen_.takes_escapes) next_draw_ = now + plain_interval;
  draw(describe(progress, std::chrono::duration<double>(now - phase_start_).count()));
}

void ProgressLine::announce(std::string_view step) {
  std::lock_guard lock(mutex_);
  if (wanted_) draw(std::string(step));
}

std::string ProgressLine::describe(const Progress& progress, double seconds) const {
  std::string text(progress.phase);
  auto done = static_cast<double>(progress.done);
  auto total = static_cast<double>(std::max(progress.total, progress.done));
  bool steady = progress.done > 0 && seconds >= steady_after_seconds;
  // What matters most comes first, since a narrow screen cuts the end off.
  if (progress.total > 0) text += fmt::format(" {:3.0f}%", std::floor(100 * done / total));
  if (progress.total > 0 && steady)
    text += fmt::format(", {} left", format_seconds(std::ceil((total - done) / done * seconds + 1e-9)));
  if (progress.done > 0) text += ", " + format_size(progress.done);
  if (steady) text += fmt::format(" at {}/s", format_size(static_cast<uint64_t>(done / seconds)));
  return text;
}

void ProgressLine::draw(std::string text) {
  if (!screen_.takes_escapes) return say(text);
  if (in_background()) return;
  // A line that wraps cannot be erased, and the window may have been resized.
  text = ("hashcut: " + text).substr(0, Screen(STDERR_FILENO).width - 1);
  print_aside(fmt::format("{}{}", erase_line, text));
  drawn_ = true;
}

void ProgressLine::wipe() {
  std::lock_guard lock(mutex_);
  if (drawn_) print_aside(erase_line);
  drawn_ = false;
}

void ProgressLine::make_way() {
  {
    std::lock_guard lock(mutex_);
    wanted_ = forced_;
  }
  wipe();
}

}  // namespace hashcut::cli
