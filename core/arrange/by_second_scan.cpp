// Only the positions of the keys are kept, and the operand is read again to pick the records that start there.
#include "core/arrange/arrangement.h"
#include "core/arrange/record_printer.h"
#include "core/arrange/selection.h"
#include "core/sort/row_builder.h"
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

// Sorts the records that are picked by key, and then by position. Records with no key go last.
class RecordSorter : public PrintingScan {
 public:
  RecordSorter(const Runtime& runtime, Emitter& emitter, PositionSet* positions, const RecordTest& test)
      : PrintingScan(emitter, positions),
        positions_(positions),
        test_(test),
        type_(emitter.style().keys.type),
        keyed_(runtime, payloads_by_key),
        keyless_(runtime, payloads_by_key) {}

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
    find_positions(positions_, worker, batch, answers);
    test_(batch, answers);
    Sorter<ByteItems>* sorter = &keyed_;
    RowBuilder rows([&](const Rows<Bytes>& some) { sorter->add(worker, some); });
    const auto add = [&](Bytes key, size_t record) {
      if (answers[record] != 0) rows.add_tagged(key, 0, batch.positions[record], batch.record(record));
    };
    KeySpeller speller(type_);
    batch.for_each_lane([&](const auto& lane) {
      const Bytes* const keys = speller.spell(AnyRows(lane)).keys;
      for (size_t i = 0; i < lane.size; ++i) add(keys[i], lane.records[i]);
    });
    rows.flush();
    sorter = &keyless_;
    for (const uint16_t record : batch.keyless) add({}, record);
    rows.flush();
  }

  void drain(RowSink& sink) {
    keyed_.drain(sink);
    keyless_.drain(sink);
  }

 private:
  PositionSet* const positions_;
  const RecordTest& test_;
  const KeyType type_;
  Sorter<ByteItems> keyed_, keyless_;
  std::string header_;
};

class BySecondScan : public RowSink {
 public:
  BySecondScan(const Runtime& runtime, const Presentation& presentation, Scanner& scanner, Emitter& emitter)
      : runtime_(runtime),
        presentation_(presentation),
        scanner_(scanner),
        emitter_(emitter),
        winners_(std::in_place, runtime, scanner.bytes()) {
    if (presentation.keeps_all_rows()) selection_.emplace(runtime, scanner.format().keys.type);
  }

  void take(unsigned worker, const AnyRows& rows) override {
    if (selection_ && columns_of(rows).positions == nullptr) return selection_->keys().take(worker, rows);
    winners_->take(worker, rows);
  }

  void finish() override {
    if (!presentation_.whole_records) return KeyPrinter(emitter_, *winners_).run(runtime_, scanner_, false);
    if (selection_) {
      selection_->keys().finish();
      selection_->settle(std::array{&scanner_}, UINT64_MAX);
    }
    const RecordTest test = [this](const KeyBatch& batch, uint8_t* answers) {
      if (selection_) selection_->test(batch, answers);
      for (const uint16_t record : batch.keyless) answers[record] = presentation_.keeps_keyless;
    };
    if (presentation_.order != Order::key) return print_records(runtime_, scanner_, emitter_, &*winners_, test, false);
    RecordSorter sorter(runtime_, emitter_, &*winners_, test);
    sorter.run(runtime_, scanner_, true, true);
    winners_.reset();
    selection_.reset();
    sorter.drain(emitter_);
  }

 private:
  const Runtime runtime_;
  const Presentation presentation_;
  Scanner& scanner_;
  Emitter& emitter_;
  std::optional<PositionSet> winners_;
  // For all the records of each key that comes with no position. Those keys must fit the resident share.
  std::optional<Selection> selection_;
};

}  // namespace

std::unique_ptr<RowSink> arrange_by_second_scan(const Runtime& runtime, const Presentation& presentation,
                                                Scanner& scanner, Emitter& emitter) {
  return std::make_unique<BySecondScan>(runtime, presentation, scanner, emitter);
}

}  // namespace hashcut
