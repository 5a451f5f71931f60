// Set operations on several operands. Results come once each, as they stand in the first operand.
#pragma once

#include <hashcut/jobs/job.h>
#include <hashcut/sets/filter_layout.h>

#include <cstddef>
#include <optional>
#include <vector>

namespace hashcut {

inline constexpr size_t most_operands = 64;

struct IntersectOptions : SetOptions {
  std::vector<Operand> operands;  // 2 to most_operands
};

Statistics intersect(const IntersectOptions& options, const Output& output);

struct ApproximateOptions : IntersectOptions {
  double fpr = 0.01;
  std::optional<double> bits_per_key;  // sizes the filter instead of `fpr`
  std::optional<FilterLayout> layout;  // default: blocked
};

// Every key of the intersection, and about `fpr` of the first operand's other keys.
Statistics intersect_approximately(const ApproximateOptions& options, const Output& output);

struct SubtractOptions : SetOptions {
  Operand input;
  Operand minus;
};

Statistics subtract(const SubtractOptions& options, const Output& output);

}  // namespace hashcut
