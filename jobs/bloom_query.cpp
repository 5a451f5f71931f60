#include <hashcut/jobs/bloom.h>

#include "core/arrange/record_printer.h"
#include "core/filter_file/filter_reader.h"
#include "core/probe/filter_questions.h"
#include "jobs/engine.h"
#include "jobs/stored_filter.h"

namespace hashcut {
namespace {

class Asker : public ScanConsumer {
 public:
  explicit Asker(GroupSink& questions) : questions_(questions) {}

  void take(unsigned worker, const KeyBatch& batch) override {
    questions_.take(worker, batch.numbers);
    questions_.take(worker, batch.texts);
  }

 private:
  GroupSink& questions_;
};

void stream_past(Engine& engine, FilterReader& reader, bool invert) {
  ResidentFilter filter(reader.header().shape);
  reader.read(filter.window().bytes());
  const auto contains = [&](const auto& lane, uint8_t* found) {
    filter.contains(lane, reader.header().keys.type, found);
  };
  const auto test = [&](const KeyBatch& batch, uint8_t* answers) {
    test_lane(batch.numbers, answers, contains);
    test_lane(batch.texts, answers, contains);
  };
  print_records(engine.runtime(), engine.operand(0), engine.emitter(), nullptr, test, invert);
}

void ask_in_windows(Engine& engine, FilterReader& reader, bool invert) {
  const FilterHeader& header = reader.header();
  check_filter_fits(engine.plan(), header.shape);
  engine.prepare_to_read_twice(0);
  Scanner& input = engine.operand(0);
  FilterQuestions<Number> questions(engine.runtime(), header.keys.type, false, input.position_width());
  Asker asker(questions);
  engine.scan(0, asker, {.positions = true, .whole_records = true});
  PositionSet hits(engine.runtime(), input.bytes());
  questions.answer(
      header.shape, [&](FilterWindow& window) { reader.read(window.bytes()); },
      [&](unsigned worker, const Entries<Number>& entries, const uint8_t* present) {
        EntryBuffer<Number> found;
        hits.take(worker, found.pick(entries, present, true));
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
