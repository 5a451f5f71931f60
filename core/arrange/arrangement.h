// From the keys that a job keeps, which come in no order, to its results in the order that was asked for.
#pragma once

#include <memory>

#include "core/base/row_sink.h"
#include "core/emit/emitter.h"
#include "core/scan/scanner.h"
#include "core/spill/runtime.h"

namespace hashcut {

struct Presentation {
  Order order = Order::any;  // never `natural`
  uint64_t limit = UINT64_MAX;
  bool whole_records = false;
  bool keeps_keyless = false;  // with `whole_records`

  bool needs_positions() const { return whole_records || order == Order::input; }
};

// The stages from the group stage to `emitter`, which they print to by the time that they are finished. `scanner` has
// read the operand that the keys stand in, and `key_bytes` is about how much they are at most.
std::unique_ptr<RowSink> arrange(const Runtime& runtime, const Presentation& presentation, Scanner& scanner,
                                 uint64_t key_bytes, Emitter& emitter);

// One of the ways that it chooses from; the others are order_rows, and none.
std::unique_ptr<RowSink> arrange_by_second_scan(const Runtime& runtime, const Presentation& presentation,
                                                Scanner& scanner, Emitter& emitter);

}  // namespace hashcut
