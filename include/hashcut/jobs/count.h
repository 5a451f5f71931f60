// How often keys occur, or another measure that RecordOptions names.
#pragma once

#include <hashcut/jobs/job.h>

#include <cstdint>

namespace hashcut {

struct TopOptions : JobOptions {
  Operand input;
  uint64_t limit = 10;
};

// The keys with the highest measure, ties by key. With `per` or `every`, the limit is for each group.
Statistics top(const TopOptions& options, const Output& output);

struct CountOptions : JobOptions {
  Operand input;
  std::optional<Decimal> min;
  std::optional<Decimal> max;
  Order order = Order::natural;
};

// Every key whose measure is from `min` to `max`, with that measure.
Statistics count(const CountOptions& options, const Output& output);

}  // namespace hashcut
