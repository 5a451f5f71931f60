// Whom a scan gives its keys to.
#pragma once

#include "core/project/key_batch.h"

namespace hashcut {

struct RecordFormat;

// Takes batches in no order, on the scan's workers.
class ScanConsumer {
 public:
  virtual ~ScanConsumer() = default;
  virtual void take(unsigned worker, const KeyBatch& batch) = 0;

  // Asked between chunks. `pause` runs when no worker does, and has the workspace to itself.
  virtual bool wants_pause() const { return false; }
  virtual void pause() {}
};

// One way to read the records of a scan, and whom their keys go to. Only a batch has several.
struct Projection {
  const RecordFormat& format;
  Extras extras;
  ScanConsumer& consumer;
};

// Prints in input order. A chunk's batches go to `take_early`, in parallel with other chunks, until that refuses one.
// The rest go to `take` when all earlier chunks are done.
class OrderedConsumer : public ScanConsumer {
 public:
  // One chunk at a time, in order. Its records start from position `from` up to `to`, at most Plan::chunk apart.
  virtual void begin_chunk(unsigned worker, uint64_t from, uint64_t to) = 0;
  [[nodiscard]] virtual bool take_early(unsigned worker, const KeyBatch& batch) = 0;
  virtual void end_chunk(unsigned worker) = 0;
};

}  // namespace hashcut
