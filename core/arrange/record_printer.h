// Scans that print what they read, in input order.
#pragma once

#include <functional>

#include "core/arrange/position_set.h"
#include "core/emit/emitter.h"
#include "core/scan/scanner.h"

namespace hashcut {

// A scan whose results are printed in input order. Its chunks may also follow a PositionSet.
class PrintingScan : public OrderedConsumer {
 public:
  PrintingScan(Emitter& emitter, PositionSet* positions) : emitter_(emitter), positions_(positions) {}

  void run(const Runtime& runtime, Scanner& scanner, bool whole_records);

  void begin_chunk(unsigned worker, uint64_t from, uint64_t to) final;
  bool take_early(unsigned worker, const KeyBatch& batch) final;
  void take(unsigned worker, const KeyBatch& batch) final;
  void end_chunk(unsigned worker) final { writer(worker).end_turn(); }

 protected:
  // With the batch's header written. It may be called again if what it writes does not fit the buffer.
  virtual void print(unsigned worker, const KeyBatch& batch) = 0;
  virtual void print_header(unsigned worker, std::string_view header) { writer(worker).write_header(header); }

  ResultWriter& writer(unsigned worker) { return emitter_.writer(worker); }
  // For each record, whether it is in the PositionSet; false if there is none.
  void find_positions(unsigned worker, const KeyBatch& batch, uint8_t* answers);

 private:
  Emitter& emitter_;
  PositionSet* positions_;
};

// Sets the answer of each record that passes; it starts as whether the record is in the PositionSet.
using RecordTest = std::function<void(const KeyBatch& batch, uint8_t* answers)>;

// Streams the records past a test, and prints those that pass it or, with `invert`, the others.
void print_records(const Runtime& runtime, Scanner& scanner, Emitter& emitter, PositionSet* positions,
                   const RecordTest& test, bool invert);

// For a RecordTest: passes each record whose key `test(rows, found)` finds, which is called for each lane.
template <typename Test>
void test_keys(const KeyBatch& batch, uint8_t* answers, Test test) {
  batch.for_each_lane([&](const auto& lane) {
    if (lane.size == 0) return;
    uint8_t found[batch_capacity];
    test(lane, found);
    for (size_t i = 0; i < lane.size; ++i) answers[lane.records[i]] |= found[i];
  });
}

}  // namespace hashcut
