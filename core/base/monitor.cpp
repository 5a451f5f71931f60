#include "core/base/monitor.h"

#include <hashcut/base/error.h>

#include <algorithm>

namespace hashcut {

void Monitor::begin_phase(std::string_view name, uint64_t total) {
  progress_.total = total;
  done_ = 0;
  rename_phase(name);
  advance(0);
}

void Monitor::rename_phase(std::string_view name) {
  const std::lock_guard lock(reporting_);
  progress_.phase = name;
  if (resources_.on_progress) report();
}

void Monitor::advance(uint64_t bytes) {
  if (resources_.cancel != nullptr && *resources_.cancel) throw Error("the job was cancelled", Error::Kind::cancelled);
  if (bytes > 0) done_ += bytes;
  if (!resources_.on_progress) return;
  const std::unique_lock lock(reporting_, std::try_to_lock);
  if (lock && Clock::now() >= next_report_) report();
}

void Monitor::report() {
  next_report_ = Clock::now() + std::chrono::milliseconds(100);
  // A bucket that is cut again is read twice.
  progress_.done = progress_.total == 0 ? done_.load() : std::min(done_.load(), progress_.total);
  resources_.on_progress(progress_);
}

double Monitor::seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

}  // namespace hashcut
