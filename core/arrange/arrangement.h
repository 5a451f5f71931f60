// From the keys that a job keeps, which come in no order, to its results in the order that was asked for.
#pragma once

#include <hashcut/jobs/job.h>

#include <memory>

#include "core/base/row_sink.h"
#include "core/base/state.h"
#include "core/emit/emitter.h"
#include "core/scan/scanner.h"
#include "core/spill/runtime.h"

namespace hashcut {

struct Presentation {
  Order order = Order::any;  // never `natural`
  uint64_t limit = UINT64_MAX;
  bool whole_records = false;
  bool keeps_keyless = false;       // with `whole_records`
  KeptRows keep = KeptRows::first;  // likewise

  bool keeps_all_rows() const { return keep == KeptRows::all; }  // which takes Needs::resident
  bool needs_positions() const { return !keeps_all_rows() && (whole_records || order == Order::input); }
  Position position() const { return keep == KeptRows::last ? Position::last : Position::first; }
};

// The stages from the group stage to `emitter`, which they print to by the time that they are finished. `scanner` has
// read the operand that the keys stand in, and `key_bytes` is about how much they are at most.
std::unique_ptr<RowSink> arrange(const Runtime& runtime, const Presentation& presentation, Scanner& scanner,
                                 uint64_t key_bytes, Emitter& emitter);

// One of the ways that it chooses from; the others are order_rows, and none.
std::unique_ptr<RowSink> arrange_by_second_scan(const Runtime& runtime, const Presentation& presentation,
                                                Scanner& scanner, Emitter& emitter);

}  // namespace hashcut
