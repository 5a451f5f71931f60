// The stages between a grouping and its order that turn a key's state into its measure.
#pragma once

#include <hashcut/base/decimal.h>

#include <memory>

#include "core/base/measure.h"
#include "core/base/row_sink.h"
#include "core/group/query.h"
#include "core/spill/runtime.h"

namespace hashcut {

// Only the keys whose measure lies within these are kept.
struct MeasureBounds {
  Keep for_counts() const;

  std::optional<Decimal> least;
  std::optional<Decimal> most;
};

// What the first grouping is to do.
Query query_for(Measure measure, const MeasureBounds& bounds);

// Takes the rows of that grouping, whose state is `state`. An amount goes to `next` in the column of sums. Null for a
// count, which is its own measure.
std::unique_ptr<RowSink> measure_rows(const Runtime& runtime, Measure measure, const MeasureBounds& bounds,
                                      const State& state, RowSink& next);

}  // namespace hashcut
