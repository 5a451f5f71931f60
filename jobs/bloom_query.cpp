#include <hashcut/jobs/bloom.h>

#include "core/arrange/record_printer.h"
#include "core/filter_file/filter_reader.h"
#include "core/probe/pending_lookups.h"
#include "core/probe/repeated_hashes.h"
#include "jobs/engine.h"
#include "jobs/stored_filter.h"

namespace hashcut {
namespace {

// The hash of each record waits with its position, unless it is one that keeps coming.
class Asker : public ScanConsumer {
 public:
  Asker(KeyType type, RepeatedHashes& repeated, Grouping& waiting)
      : type_(type), repeated_(repeated), waiting_(waiting) {}

  void take(unsigned worker, const KeyBatch& batch) override {
    batch.for_each_lane([&](const auto& lane) {
      uint64_t hashes[batch_capacity];
      uint8_t is_held[batch_capacity];
      std::ranges::transform(filter_hashes_of(lane, type_, hashes), is_held,
                             [&](uint64_t hash) { return repeated_.admits(hash); });
      RowBuffer<Number> rest;
      waiting_.take(worker, rest.pick(Rows<Number>(hashes, lane), is_held, false));
    });
  }

 private:
  const KeyType type_;
  RepeatedHashes& repeated_;
  Grouping& waiting_;
};

uint64_t memory_for_repeats(uint64_t budget) { return std::min(budget / 64, 4 * mebibyte); }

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
  const KeyType type = header.keys.type;
  RepeatedHashes repeated(memory_for_repeats(engine.needs().memory));
  std::optional<PositionSet> hits;
  engine.for_each_share([&](Shares& shares) {
    PendingLookups<Number> lookups(engine.runtime(), type,
                                   {.position = Position::first, .position_width = input.position_width()});
    Asker asker(type, repeated, lookups.grouping());
    engine.scan(0, asker, {.positions = true, .whole_records = true});
    lookups.grouping().finish();
    RowSink& results = shares.results_to(hits ? *hits : hits.emplace(engine.runtime(), input.bytes()));
    const auto fill = [&](FilterWindow& window) {
      reader.read(window.bytes());
      repeated.ask(window);
    };
    reader.rewind();
    lookups.answer(header.shape, fill, [&](unsigned worker, const Rows<Number>& rows, const uint8_t* present) {
      RowBuffer<Number> found;
      results.take(worker, found.pick(rows, present, true));
    });
  });
  const auto contains = [&](const auto& lane, uint8_t* found) {
    uint64_t hashes[batch_capacity];
    std::ranges::transform(filter_hashes_of(lane, type, hashes), found,
                           [&](uint64_t hash) { return repeated.is_present(hash); });
  };
  const auto test = [&](const KeyBatch& batch, uint8_t* answers) { test_keys(batch, answers, contains); };
  print_records(engine.runtime(), input, engine.emitter(), &*hits, test, invert);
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
  engine.needs().fixed += memory_for_repeats(engine.needs().memory);
  engine.needs().copies_pipes = !engine.operand(0).files().all_regular();
  engine.start(output, Engine::Results::keys);
  (reader.header().shape.bytes() <= engine.plan().resident ? stream_past : ask_in_windows)(engine, reader,
                                                                                           options.invert);
  return engine.finish("bloom");
}

}  // namespace hashcut
