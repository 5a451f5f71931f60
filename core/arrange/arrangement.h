// From the keys that a job keeps, which come in no order, to its results in the order that was asked for.
#pragma once

#include <memory>

#include "core/emit/emitter.h"
#include "core/group/group_sink.h"
#include "core/scan/scanner.h"
#include "core/spill/runtime.h"

namespace hashcut {

struct Presentation {
  Order order = Order::any;  // never `natural`
  uint64_t limit = UINT64_MAX;
  bool rows = false;
  bool keeps_keyless = false;  // with `rows`

  bool needs_positions() const { return rows || order == Order::input; }
};

class Arrangement : public GroupSink {
 public:
  // Prints what has not been printed yet.
  virtual void finish() = 0;
};

// `scanner` has read the operand that the keys stand in, and `key_bytes` is about how much they are at most.
std::unique_ptr<Arrangement> arrange(const Runtime& runtime, const Presentation& presentation, Scanner& scanner,
                                     uint64_t key_bytes, Emitter& emitter);

// The ways that it chooses from.
std::unique_ptr<Arrangement> arrange_by_sorting(const Runtime& runtime, const Presentation& presentation,
                                                unsigned position_width, Emitter& emitter);
std::unique_ptr<Arrangement> arrange_by_second_scan(const Runtime& runtime, const Presentation& presentation,
                                                    Scanner& scanner, Emitter& emitter);

}  // namespace hashcut
