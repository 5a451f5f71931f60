// Scans that print what they read, in input order.
#pragma once

#include <functional>

#include "core/arrange/position_set.h"
#include "core/emit/emitter.h"
#include "core/scan/scanner.h"

namespace hashcut {

// A scan whose results are printed in input order. Its chunks may also follow PositionSets.
class PrintingScan : public OrderedConsumer {
 public:
  PrintingScan(Emitter& emitter, PositionSet* positions) : emitter_(emitter) { follow(positions); }

  // Null is no set.
  void follow(PositionSet* positions);
  void run(const Runtime& runtime, Scanner& scanner, bool whole_records, bool with_positions = false);

  void begin_chunk(unsigned worker, uint64_t from, uint64_t to) override;
  bool take_early(unsigned worker, const KeyBatch& batch) final;
  void take(unsigned worker, const KeyBatch& batch) final;
  void end_chunk(unsigned worker) final { writer(worker).end_turn(); }

 protected:
  // With the batch's header written. It may be called again if what it writes does not fit the buffer.
  virtual void print(unsigned worker, const KeyBatch& batch) = 0;
  virtual void print_header(unsigned worker, std::string_view header) { writer(worker).write_header(header); }

  ResultWriter& writer(unsigned worker) { return emitter_.writer(worker); }

 private:
  Emitter& emitter_;
  std::vector<PositionSet*> followed_;
};

// For each record, whether it is in a PositionSet that the scan follows; false if that is null.
void find_positions(PositionSet* positions, unsigned worker, const KeyBatch& batch, uint8_t* answers);

// Calls `visit` for each record whose answer is `wanted`. Listing them first keeps the answers, which cannot be
// predicted, out of any branch.
template <typename Visit>
void for_each_answer(std::span<const uint8_t> answers, bool wanted, Visit visit) {
  uint16_t records[batch_capacity];
  size_t count = 0;
  for (size_t i = 0; i < answers.size(); ++i) {
    records[count] = static_cast<uint16_t>(i);
    count += (answers[i] != 0) == wanted;
  }
  for (size_t i = 0; i < count; ++i) visit(records[i]);
}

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
