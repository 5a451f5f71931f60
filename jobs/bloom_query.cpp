#include <hashcut/jobs/bloom.h>

#include "core/arrange/record_printer.h"
#include "core/filter_file/filter_reader.h"
#include "core/probe/pending_lookups.h"
#include "jobs/engine.h"
#include "jobs/stored_filter.h"

namespace hashcut {
namespace {

class Asker : public ScanConsumer {
 public:
  explicit Asker(RowSink& lookups) : lookups_(lookups) {}

  void take(unsigned worker, const KeyBatch& batch) override { batch.give_to(lookups_, worker); }

 private:
  RowSink& lookups_;
};

void stream_past(Engine& engine, FilterReader& reader, bool invert) {
  ResidentFilter filter(reader.header().shape);
  reader.read(filter.window().bytes());
  const auto contains = [&](const auto& lane, uint8_t* found) {
    filter.contains(lane, reader.header().keys.type, found);
  };
  const auto test = [&](const KeyBatch& batch, uint8_t* answers) { test_keys(batch, answers, contains); };
  print_records(engine.runtime(), engine.operand(0), engine.emitter(), nullptr, test, invert);
}

void ask_in_windows(Engine& engine, FilterReader& reader, bool invert) {
  const FilterHeader& header = reader.header();
  check_filter_fits(engine.plan(), header.shape);
  engine.prepare_to_read_twice(0);
  Scanner& input = engine.operand(0);
  PendingLookups<Number> lookups(engine.runtime(), header.keys.type,
                                 {.position = Position::first, .position_width = input.position_width()});
  Asker asker(lookups);
  engine.scan(0, asker, {.positions = true, .whole_records = true});
  PositionSet hits(engine.runtime(), input.bytes());
  lookups.answer(
      header.shape, [&](FilterWindow& window) { reader.read(window.bytes()); },
      [&](unsigned worker, const Rows<Number>& rows, const uint8_t* present) {
        RowBuffer<Number> found;
        hits.take(worker, found.pick(rows, present, true));
      });
  print_records(engine.runtime(), input, engine.emitter(), &hits, {}, invert);
}

}  // namespace

Statistics bloom_query(const BloomQueryOptions& options, const Output& output) {
  refuse_slice(options.records);
  refuse_weight(options.records);
  check_takes_records(output);
  Engine engine(options.resources);
  FilterReader reader(options.filter, options.resources.temp_dir);
  engine.add_operands({&options.input, 1}, options.records, remembered_keys(reader.header(), options));
  engine.operand(0).use_stored_spelling();
  engine.needs().resident = true;
  engine.needs().copies_pipes = !engine.operand(0).files().all_regular();
  engine.start(output, Engine::Results::keys);
  (reader.header().shape.bytes() <= engine.plan().resident ? stream_past : ask_in_windows)(engine, reader,
                                                                                           options.invert);
  return engine.finish("bloom");
}

}  // namespace hashcut
