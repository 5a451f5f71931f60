// Only the positions of the keys are kept, and the operand is read again to pick the records that start there.
#include "core/arrange/arrangement.h"
#include "core/arrange/record_printer.h"
#include "core/keys/parts.h"
#include "core/sort/sorter.h"

namespace hashcut {
namespace {

class KeyPrinter : public PrintingScan {
 public:
  KeyPrinter(Emitter& emitter, PositionSet& positions) : PrintingScan(emitter, &positions), winners_(positions) {}

  void print(unsigned worker, const KeyBatch& batch) override {
    uint8_t answers[batch_capacity];
    winners_.contains(worker, {batch.texts.positions, batch.texts.size}, answers);
    RowBuffer<Bytes> picked;
    writer(worker).write_keys(picked.pick({batch.texts.keys, {batch.texts.size}}, answers, true));
  }

 private:
  PositionSet& winners_;
};

// Sorts the winners by key, with their records as payloads. Records with no key go last, in input order.
class RecordSorter : public PrintingScan {
 public:
  RecordSorter(const Runtime& runtime, Emitter& emitter, PositionSet& positions, bool keeps_keyless)
      : PrintingScan(emitter, &positions),
        keyed_(runtime, {.order = Order::key, .type = emitter.style().keys.type, .payloads = true}),
        keyless_(runtime, {.order = Order::input, .payloads = true}),
        keeps_keyless_(keeps_keyless) {}

  void print_header(unsigned worker, std::string_view header) override {
    if (header_.empty()) {
      header_ = header;
      return PrintingScan::print_header(worker, header);
    }
    if (header == header_) return;
    throw Error("the #Fields: lines differ, so the records cannot be sorted under one; leave out --order key");
  }

  void print(unsigned worker, const KeyBatch& batch) override {
    uint8_t answers[batch_capacity];
    find_positions(worker, batch, answers);
    batch.for_each_lane([&]<typename Key>(const Lane<Key>& lane) {
      RowBuffer<Key> winners;
      Columns columns{.payloads = winners.payloads};
      for (size_t i = 0; i < lane.size; ++i) {
        if (answers[lane.records[i]] == 0) continue;
        winners.keys[columns.size] = lane.keys[i];
        winners.payloads[columns.size++] = batch.record(lane.records[i]);
      }
      keyed_.add(worker, Rows<Key>(winners.keys, columns));
    });
    RowBuffer<Bytes> rest;
    Columns columns{.positions = rest.positions, .payloads = rest.payloads};
    for (const uint16_t record : batch.keyless) {
      rest.keys[columns.size] = gap_part(Gap::empty);
      rest.positions[columns.size] = batch.positions[record];
      rest.payloads[columns.size++] = batch.record(record);
    }
    if (keeps_keyless_) keyless_.add(worker, Rows<Bytes>(rest.keys, columns));
  }

  void drain(RowSink& sink) {
    keyed_.drain(sink);
    keyless_.drain(sink);
  }

 private:
  Sorter<ByteItems> keyed_, keyless_;
  const bool keeps_keyless_;
  std::string header_;
};

class BySecondScan : public RowSink {
 public:
  BySecondScan(const Runtime& runtime, const Presentation& presentation, Scanner& scanner, Emitter& emitter)
      : runtime_(runtime), presentation_(presentation), scanner_(scanner), emitter_(emitter) {
    winners_.emplace(runtime, scanner.bytes());
  }

  void take(unsigned worker, const AnyRows& rows) override { winners_->take(worker, rows); }

  void finish() override {
    if (!presentation_.whole_records) return KeyPrinter(emitter_, *winners_).run(runtime_, scanner_, false);
    if (presentation_.order == Order::key) return sort_records();
    const auto pass_keyless = [](const KeyBatch& batch, uint8_t* answers) {
      for (const uint16_t record : batch.keyless) answers[record] = 1;
    };
    print_records(runtime_, scanner_, emitter_, &*winners_, presentation_.keeps_keyless ? pass_keyless : RecordTest(),
                  false);
  }

 private:
  void sort_records() {
    RecordSorter sorter(runtime_, emitter_, *winners_, presentation_.keeps_keyless);
    sorter.run(runtime_, scanner_, true);
    winners_.reset();
    sorter.drain(emitter_);
  }

  const Runtime runtime_;
  const Presentation presentation_;
  Scanner& scanner_;
  Emitter& emitter_;
  std::optional<PositionSet> winners_;
};

}  // namespace

std::unique_ptr<RowSink> arrange_by_second_scan(const Runtime& runtime, const Presentation& presentation,
                                                Scanner& scanner, Emitter& emitter) {
  return std::make_unique<BySecondScan>(runtime, presentation, scanner, emitter);
}

}  // namespace hashcut
