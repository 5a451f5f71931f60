#pragma once

#include "core/base/entries.h"
#include "core/base/turn.h"

namespace hashcut {

// Takes each distinct key that a Grouping keeps, on its workers. Hashed keys come first, in no order. Then, if there
// are bitmaps, come the Numbers, ascending from turn to turn.
class GroupSink {
 public:
  virtual ~GroupSink() = default;

  virtual void take(unsigned worker, const Entries<Number>& entries) = 0;
  virtual void take(unsigned worker, const Entries<Bytes>& entries) = 0;

  // Keys with a lower count are of no more use.
  virtual uint64_t least_count(unsigned /*worker*/) { return 0; }

  // These two are called when no worker runs.
  virtual void sample_is_in(double /*share*/) {}
  virtual void begin_ascending() {}

  // Null ends the turn.
  virtual void set_turn(unsigned /*worker*/, Turn* /*turn*/) {}
};

}  // namespace hashcut
