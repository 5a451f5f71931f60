// What is printed in front of a key, and the state that it comes from.
#pragma once

#include <hashcut/scan/input.h>

#include "core/base/state.h"

namespace hashcut {

enum class Measure { count, distinct, sum, min, max, mean };

inline const char* name_of(Measure measure) {
  constexpr const char* names[] = {"count", "distinct", "sum", "min", "max", "mean"};
  return names[static_cast<size_t>(measure)];
}

// An amount is a Decimal, and travels in the column of sums once it is final. The other measures are counts.
inline bool is_amount(Measure measure) { return measure != Measure::count && measure != Measure::distinct; }

// As the user has asked for it.
inline Measure named_measure(const RecordOptions& records) {
  constexpr Measure by[] = {Measure::sum, Measure::min, Measure::max, Measure::mean};
  if (records.distinct) return Measure::distinct;
  return records.by ? by[static_cast<size_t>(*records.by)] : records.weight ? Measure::sum : Measure::count;
}

// As it is computed. Counts that are read back may be sums, and the last step on a cluster has one row for each key.
inline Measure measure_of(const RecordOptions& records) {
  const Measure named = named_measure(records);
  const Measure measure = named == Measure::count && records.counted ? Measure::sum : named;
  if (records.step != Step::merge) return measure;
  return is_amount(measure) ? Measure::sum : Measure::count;
}

// Under `distinct`, the first grouping is by pairs of a key and a value, and has no state.
inline State state_for(Measure measure) {
  return {.count = measure == Measure::count || measure == Measure::mean,
          .sum = measure == Measure::sum || measure == Measure::mean,
          .minimum = measure == Measure::min,
          .maximum = measure == Measure::max};
}

}  // namespace hashcut
