#include "core/arrange/record_printer.h"

#include <algorithm>

namespace hashcut {
namespace {

class RecordPrinter : public PrintingScan {
 public:
  RecordPrinter(Emitter& emitter, PositionSet* positions, const RecordTest& test, bool invert)
      : PrintingScan(emitter, positions), test_(test), invert_(invert) {}

  void print(unsigned worker, const KeyBatch& batch) override {
    uint8_t answers[batch_capacity];
    find_positions(worker, batch, answers);
    if (test_) test_(batch, answers);
    // Listing the records first keeps the answers, which cannot be predicted, out of any branch.
    uint16_t kept[batch_capacity];
    size_t count = 0;
    for (size_t i = 0; i < batch.size; ++i) {
      kept[count] = static_cast<uint16_t>(i);
      count += (answers[i] != 0) != invert_;
    }
    ResultWriter& output = writer(worker);
    for (size_t i = 0; i < count; ++i) output.write_record(batch.record(kept[i]));
  }

 private:
  const RecordTest& test_;
  const bool invert_;
};

}  // namespace

void PrintingScan::run(const Runtime& runtime, Scanner& scanner, bool whole_records) {
  if (positions_ != nullptr) positions_->close();
  scanner.scan_in_order(runtime.plan, runtime.monitor, {positions_ != nullptr, whole_records}, *this);
}

void PrintingScan::begin_chunk(unsigned worker, uint64_t from, uint64_t to) {
  if (positions_ != nullptr) positions_->begin_chunk(worker, from, to);
}

// Headers wait for their turn, so that the first comes first.
bool PrintingScan::take_early(unsigned worker, const KeyBatch& batch) {
  return batch.header.empty() && writer(worker).try_to_buffer([&] { print(worker, batch); });
}

void PrintingScan::take(unsigned worker, const KeyBatch& batch) {
  if (!batch.header.empty()) print_header(worker, batch.header);
  print(worker, batch);
}

void PrintingScan::find_positions(unsigned worker, const KeyBatch& batch, uint8_t* answers) {
  if (positions_ != nullptr) return positions_->contains(worker, {batch.positions, batch.size}, answers);
  std::fill_n(answers, batch.size, 0);
}

void print_records(const Runtime& runtime, Scanner& scanner, Emitter& emitter, PositionSet* positions,
                   const RecordTest& test, bool invert) {
  RecordPrinter(emitter, positions, test, invert).run(runtime, scanner, true);
}

}  // namespace hashcut
