// How often keys occur.
#pragma once

#include <hashcut/jobs/job.h>

#include <cstdint>

namespace hashcut {

struct TopOptions : JobOptions {
  Operand input;
  uint64_t limit = 10;
};

// The most frequent keys, highest count first, ties by key.
Statistics top(const TopOptions& options, const Output& output);

struct CountOptions : JobOptions {
  Operand input;
  uint64_t min = 0;
  uint64_t max = UINT64_MAX;
  Order order = Order::natural;
};

// Every key whose count is from `min` to `max`, with that count.
Statistics count(const CountOptions& options, const Output& output);

}  // namespace hashcut
