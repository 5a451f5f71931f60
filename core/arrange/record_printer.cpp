#include "core/arrange/record_printer.h"

#include <algorithm>

namespace hashcut {
namespace {

class RecordPrinter : public PrintingScan {
 public:
  RecordPrinter(Emitter& emitter, PositionSet* positions, const RecordTest& test, bool invert)
      : PrintingScan(emitter, positions), positions_(positions), test_(test), invert_(invert) {}

  void print(unsigned worker, const KeyBatch& batch) override {
    uint8_t answers[batch_capacity];
    find_positions(positions_, worker, batch, answers);
    if (test_) test_(batch, answers);
    ResultWriter& output = writer(worker);
    for_each_answer({answers, batch.size}, !invert_, [&](size_t i) { output.write_record(batch.record(i)); });
  }

 private:
  PositionSet* const positions_;
  const RecordTest& test_;
  const bool invert_;
};

}  // namespace

void PrintingScan::follow(PositionSet* positions) {
  if (positions != nullptr) followed_.push_back(positions);
}

void PrintingScan::run(const Runtime& runtime, Scanner& scanner, bool whole_records, bool with_positions) {
  for (PositionSet* positions : followed_) positions->close();
  scanner.scan_in_order(runtime.plan, runtime.monitor, {with_positions || !followed_.empty(), whole_records}, *this);
}

void PrintingScan::begin_chunk(unsigned worker, uint64_t from, uint64_t to) {
  for (PositionSet* positions : followed_) positions->begin_chunk(worker, from, to);
}

// Headers wait for their turn, so that the first comes first.
bool PrintingScan::take_early(unsigned worker, const KeyBatch& batch) {
  return batch.header.empty() && writer(worker).try_to_buffer([&] { print(worker, batch); });
}

void PrintingScan::take(unsigned worker, const KeyBatch& batch) {
  if (!batch.header.empty()) print_header(worker, batch.header);
  print(worker, batch);
}

void find_positions(PositionSet* positions, unsigned worker, const KeyBatch& batch, uint8_t* answers) {
  if (positions != nullptr) return positions->contains(worker, {batch.positions, batch.size}, answers);
  std::fill_n(answers, batch.size, 0);
}

void print_records(const Runtime& runtime, Scanner& scanner, Emitter& emitter, PositionSet* positions,
                   const RecordTest& test, bool invert) {
  RecordPrinter(emitter, positions, test, invert).run(runtime, scanner, true);
}

}  // namespace hashcut
