// What a scan gives, and to whom.
#pragma once

#include <span>
#include <string_view>

#include "core/base/row_sink.h"
#include "core/base/turn.h"

namespace hashcut {

template <typename Key>
struct Lane : Rows<Key> {
  const uint16_t* records = nullptr;  // the record that each key came from
};

// Successive records of one file, less those that a condition rules out. One that is in no lane has no key.
struct KeyBatch : PerLane<Lane> {
  KeyBatch() : PerLane() {}

  size_t size = 0;
  const std::string_view* bodies = nullptr;
  const uint64_t* positions = nullptr;
  std::span<const uint16_t> keyless;
  char terminator = '\n';

  void give_to(RowSink& sink, unsigned worker) const {
    for_each_lane([&](const auto& lane) {
      if (lane.size > 0) sink.take(worker, lane);
    });
  }

  // With its line ending.
  std::string_view record(size_t i) const {
    const std::string_view body = bodies[i];
    return {body.data(), body.size() + (*(body.data() + body.size()) == terminator ? 1 : 2)};
  }
};

struct ScanMode {
  bool positions = false;      // batches say where records start
  bool in_order = false;       // chunks take turns
  bool whole_records = false;  // records will be printed, so headers matter
  bool eager = false;          // what a pipe has is passed on without waiting for a full chunk
};

// Called on the scan's workers.
class ScanConsumer {
 public:
  virtual ~ScanConsumer() = default;

  virtual void take(unsigned worker, const KeyBatch& batch) = 0;

  // For a scan in order. Every chunk begins and ends, even an empty one; its records start from position `from` up to
  // `to`, which lie at most Plan::chunk apart.
  virtual void begin_chunk(unsigned /*worker*/, Turn& /*turn*/, uint64_t /*from*/, uint64_t /*to*/) {}
  virtual void take_header(unsigned /*worker*/, std::string_view /*header*/) {}
  virtual void end_chunk(unsigned /*worker*/) {}
  // The scan is going to fail, and the chunk with this turn may never have begun.
  virtual void fail_chunk(const Turn& /*turn*/) {}

  // Asked between chunks. `pause` runs when no worker does, and has the workspace to itself.
  virtual bool wants_pause() const { return false; }
  virtual void pause() {}
};

}  // namespace hashcut
