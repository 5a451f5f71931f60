#pragma once

#include <hashcut/base/resources.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string_view>

#include "core/base/temp_account.h"

namespace hashcut {

// A running job's link to its caller: progress goes out, cancellation comes in. Thread-safe.
class Monitor {
 public:
  explicit Monitor(const Resources& resources) : resources_(resources) {}

  // Both throw if the job is cancelled. `total` is 0 when unknown.
  void begin_phase(std::string_view name, uint64_t total);
  void advance(uint64_t bytes);
  // Reports at once, and keeps the measure of the phase in hand.
  void rename_phase(std::string_view name);

  // The bytes of the phase in hand so far.
  uint64_t done() const { return done_; }
  double seconds() const;

  TempAccount temp;
  // These two are set while no worker runs.
  uint64_t buckets = 0;
  uint64_t bitmap_bytes = 0;
  std::atomic<uint64_t> recuts = 0;
  std::atomic<uint64_t> folds = 0;

 private:
  using Clock = std::chrono::steady_clock;

  void report();

  const Resources& resources_;
  const Clock::time_point start_ = Clock::now();
  std::atomic<uint64_t> done_ = 0;
  std::mutex reporting_;
  Clock::time_point next_report_;
  Progress progress_;
};

}  // namespace hashcut
