// Only the positions of the keys are kept, and the operand is read again to pick the records that start there.
#include <fmt/format.h>

#include "core/arrange/arrangement.h"
#include "core/arrange/record_printer.h"
#include "core/keys/key_bytes.h"
#include "core/keys/parts.h"
#include "core/sort/sorter.h"

namespace hashcut {
namespace {

class KeyPrinter : public PrintingScan {
 public:
  KeyPrinter(Emitter& emitter, PositionSet& positions) : PrintingScan(emitter, &positions), winners_(positions) {}

  void take(unsigned worker, const KeyBatch& batch) override {
    uint8_t answers[batch_capacity];
    winners_.contains(worker, {batch.texts.positions, batch.texts.size}, answers);
    EntryBuffer<Bytes> picked;
    writer(worker).write_keys(picked.pick(batch.texts, answers, true));
  }

 private:
  PositionSet& winners_;
};

// Records with no key go last, in input order.
class RowSorter : public PrintingScan {
 public:
  RowSorter(Emitter& emitter, PositionSet& positions, Sorter& sorter, const Scanner& scanner, bool keeps_keyless)
      : PrintingScan(emitter, &positions), sorter_(sorter), scanner_(scanner), keeps_keyless_(keeps_keyless) {}

  void take_header(unsigned worker, std::string_view header) override {
    std::unique_lock lock(mutex_);
    if (header_.empty()) {
      header_ = header;
      lock.unlock();
      return PrintingScan::take_header(worker, header);
    }
    if (header == header_) return;
    throw Error("the #Fields: lines differ, so the records cannot be sorted under one; leave out --order key");
  }

  void take(unsigned worker, const KeyBatch& batch) override {
    uint8_t answers[batch_capacity];
    find_positions(worker, batch, answers);
    Sorter::Writer& rows = sorter_.writer(worker);
    NumberSpeller speller(scanner_.format().keys.type);
    const auto add_lane = [&](const auto& lane) {
      const Entries<Bytes> keys = speller.spell(lane);
      for (size_t i = 0; i < keys.size; ++i) {
        if (answers[lane.records[i]] != 0) rows.add({}, keys.keys[i], batch.record(lane.records[i]));
      }
    };
    add_lane(batch.numbers);
    add_lane(batch.texts);
    if (!keeps_keyless_) return;
    for (const uint16_t record : batch.keyless) {
      rows.add({1, sizeof(uint64_t), batch.positions[record]}, gap_part(Gap::empty), batch.record(record));
    }
  }

 private:
  Sorter& sorter_;
  const Scanner& scanner_;
  const bool keeps_keyless_;
  std::mutex mutex_;
  std::string header_;
};

class BySecondScan : public Arrangement {
 public:
  BySecondScan(const Runtime& runtime, const Presentation& presentation, Scanner& scanner, Emitter& emitter)
      : runtime_(runtime), presentation_(presentation), scanner_(scanner), emitter_(emitter) {
    winners_.emplace(runtime, scanner.bytes());
  }

  void take(unsigned worker, const Entries<Number>& entries) override { winners_->take(worker, entries); }
  void take(unsigned worker, const Entries<Bytes>& entries) override { winners_->take(worker, entries); }

  void finish() override {
    if (!presentation_.rows) return KeyPrinter(emitter_, *winners_).run(runtime_, scanner_, false);
    if (presentation_.order == Order::key) return sort_rows();
    const auto pass_keyless = [](const KeyBatch& batch, uint8_t* answers) {
      for (const uint16_t record : batch.keyless) answers[record] = 1;
    };
    print_records(runtime_, scanner_, emitter_, &*winners_, presentation_.keeps_keyless ? pass_keyless : RecordTest(),
                  false);
  }

 private:
  void sort_rows() {
    Sorter sorter(runtime_);
    RowSorter(emitter_, *winners_, sorter, scanner_, presentation_.keeps_keyless).run(runtime_, scanner_, true);
    winners_.reset();
    sorter.drain(emitter_, UINT64_MAX, [](ResultWriter& writer, std::span<const SortItem> items) {
      for (const SortItem& item : items) writer.write_record(item.payload);
    });
  }

  const Runtime runtime_;
  const Presentation presentation_;
  Scanner& scanner_;
  Emitter& emitter_;
  std::optional<PositionSet> winners_;
};

}  // namespace

std::unique_ptr<Arrangement> arrange_by_second_scan(const Runtime& runtime, const Presentation& presentation,
                                                    Scanner& scanner, Emitter& emitter) {
  return std::make_unique<BySecondScan>(runtime, presentation, scanner, emitter);
}

}  // namespace hashcut
