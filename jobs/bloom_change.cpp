// The jobs that put keys into a filter file or take them out. Each writes a new file, a window at a time.
#include <fmt/format.h>
#include <hashcut/jobs/bloom.h>

#include "core/base/text.h"
#include "core/filter_file/filter_lock.h"
#include "core/filter_file/filter_reader.h"
#include "core/filter_file/filter_writer.h"
#include "core/probe/filter_chain.h"
#include "jobs/key_job.h"
#include "jobs/stored_filter.h"

namespace hashcut {
namespace {

// The keys are read before the filter is locked, so that a slow pipe keeps no other writer waiting.
struct FilterJob {
  FilterJob(const BloomOptions& options, const KeyOptions& keys, const FilterShape& shape) : engine(options.resources) {
    refuse_weight(options.records);
    engine.add_operands({&options.input, 1}, options.records, keys);
    engine.operand(0).use_stored_spelling();
    engine.needs().resident = true;
    engine.needs().fixed += OutputFile::memory_needed(options.filter);
    engine.start({}, Engine::Results::keys);
    check_filter_fits(engine.plan(), shape);
  }

  FilterKeys read(FilterLayout layout) {
    FilterKeys keys(engine.runtime(), engine.operand(0), layout == FilterLayout::counting);
    keys.read();
    return keys;
  }

  Engine engine;
};

class ToBoth : public ScanConsumer {
 public:
  ToBoth(ScanConsumer& one, ScanConsumer& other) : one_(one), other_(other) {}

  void take(unsigned worker, const KeyBatch& batch) override { one_.take(worker, batch), other_.take(worker, batch); }
  bool wants_pause() const override { return one_.wants_pause() || other_.wants_pause(); }
  void pause() override { (one_.wants_pause() ? one_ : other_).pause(); }

 private:
  ScanConsumer& one_;
  ScanConsumer& other_;
};

// Writes what `change` makes of each window, and returns the fill.
FilterFill write_filter(const Runtime& runtime, const FilterShape& shape, FilterWriter& writer,
                        const std::function<void(FilterWindow&)>& change) {
  runtime.monitor.begin_phase("building", shape.bytes());
  FilterFill fill;
  for_each_window(runtime.plan, shape, [&](FilterWindow& window) {
    change(window);
    fill += window.fill();
    writer.append(window.bytes());
    runtime.monitor.advance(window.bytes().size());
  });
  return fill;
}

// A filter file, locked until it has been replaced.
class FilterChange {
 public:
  FilterChange(const BloomOptions& options, const FilterHeader& seen)
      : path_(options.filter),
        lock_(path_, FilterLock::Purpose::change, options.resources.cancel),
        reader_(path_, options.resources.temp_dir) {
    const FilterHeader& header = reader_.header();
    if (header.keys != seen.keys || header.shape.layout != seen.shape.layout) {
      throw Error(fmt::format("{} was replaced by another kind of filter; run the job again", printable(path_)));
    }
  }

  FilterReader& reader() { return reader_; }

  // Puts the changed filter on the disk, but not yet in the old one's place.
  void write(const Runtime& runtime, bool overfill, const std::function<void(FilterWindow&)>& change) {
    reader_.rewind();
    FilterWriter& writer = writer_.emplace(path_, reader_.header());
    const FilterFill fill = write_filter(runtime, reader_.header().shape, writer, [&](FilterWindow& window) {
      reader_.read(window.bytes());
      change(window);
    });
    if (!overfill) check_not_overfull(reader_.header(), fill, path_);
    writer.flush();
  }

  Statistics commit(Engine& engine, Statistics statistics) {
    engine.commit(statistics, [&] { writer_->commit(); });
    return statistics;
  }

 private:
  std::string path_;
  FilterLock lock_;
  FilterReader reader_;
  std::optional<FilterWriter> writer_;
};

// It takes no lock, whose holder may be waiting for this very job to read the keys that it prints.
FilterHeader header_to_change(const BloomOptions& options) {
  refuse_slice(options.records);
  FilterLock::check_changeable(options.filter);
  check_writable(options.filter);
  return FilterReader(options.filter, options.resources.temp_dir).header();
}

void check_destination(const std::string& path, const InputFiles& inputs) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].regular || !is_same_file(path, inputs[i].path)) continue;
    throw Error(fmt::format("{} is an input, and its keys cannot be got back from a filter; choose another name",
                            printable(path)));
  }
  check_writable(path);
}

Statistics summarize(Engine& engine, const FilterHeader& header, uint64_t keys) {
  Statistics statistics = engine.summarize("bloom");
  statistics.results = keys;
  statistics.bits_per_key = 8 * static_cast<double>(header.shape.bytes()) / static_cast<double>(header.capacity);
  statistics.predicted_fpr = header.shape.predicted_fpr(header.capacity);
  return statistics;
}

}  // namespace

Statistics bloom_build(const BloomBuildOptions& options) {
  if (options.capacity == 0) throw usage_error("--capacity must be at least 1");
  check_output_name(options.filter);
  const FilterLayout layout = options.layout.value_or(usual_layout(options.fpr));
  FilterHeader header{FilterShape::for_rate(layout, options.capacity.value_or(1), options.fpr), 0, options.fpr,
                      settle_key_options(options.keys, options.records)};
  FilterJob job(options, header.keys, header.shape);
  check_destination(options.filter, job.engine.operand(0).files());
  FilterKeys keys = job.read(layout);
  header.capacity = options.capacity.value_or(keys.capacity());
  header.shape = FilterShape::for_rate(layout, header.capacity, options.fpr);

  FilterWriter writer(options.filter, header);
  const FilterFill fill =
      write_filter(job.engine.runtime(), header.shape, writer, [&](FilterWindow& window) { keys.insert_into(window); });
  if (options.capacity && !options.overfill) check_not_overfull(header, fill, options.filter);
  writer.flush();
  const FilterLock lock(options.filter, FilterLock::Purpose::replace, options.resources.cancel);
  Statistics statistics = summarize(job.engine, header, keys.distinct());
  job.engine.commit(statistics, [&] { writer.commit(); });
  return statistics;
}

Statistics bloom_add(const BloomAddOptions& options) {
  const FilterHeader header = header_to_change(options);
  FilterJob job(options, remembered_keys(header, options), header.shape);
  FilterKeys keys = job.read(header.shape.layout);
  FilterChange change(options, header);
  change.write(job.engine.runtime(), options.overfill, [&](FilterWindow& window) { keys.insert_into(window); });
  return change.commit(job.engine, summarize(job.engine, header, keys.distinct()));
}

Statistics bloom_remove(const BloomOptions& options) {
  const FilterHeader header = header_to_change(options);
  if (header.shape.layout != FilterLayout::counting) {
    throw Error(fmt::format("keys can be removed only from a counting filter; build {} with --counting",
                            printable(options.filter)));
  }
  FilterJob job(options, remembered_keys(header, options), header.shape);
  FilterKeys keys = job.read(header.shape.layout);
  uint64_t absent = 0;
  FilterChange change(options, header);
  change.write(job.engine.runtime(), true, [&](FilterWindow& window) { absent = keys.remove_from(window); });
  Statistics statistics = summarize(job.engine, header, keys.distinct());
  if (absent > 0)
    statistics.notes.push_back(fmt::format("{} of the records had a key that was not in the filter", absent));
  return change.commit(job.engine, std::move(statistics));
}

// The distinct keys are asked of the filter as it was, so no new key can hide another. The lock is held while
// they are printed, or two jobs could print the same key.
Statistics bloom_add_new(const BloomAddOptions& options, const Output& output) {
  refuse_weight(options.records);
  const FilterHeader header = header_to_change(options);
  if (is_same_file(output.path, options.filter)) {
    throw usage_error(fmt::format("the new keys would overwrite {}; give -o another file", printable(options.filter)));
  }
  KeyJob job({options.records, remembered_keys(header, options), options.resources},
             {.operands = {&options.input, 1},
              .presentation = {Order::input},
              .uses_filters = true,
              .other_memory = OutputFile::memory_needed(options.filter),
              .hashed_lanes = 2},
             output);
  const Runtime runtime = job.engine().runtime();
  check_filter_fits(runtime.plan, header.shape);
  job.engine().operand(0).use_stored_spelling();
  FilterKeys keys(runtime, job.engine().operand(0), header.shape.layout == FilterLayout::counting);
  std::optional<FilterChange> change;
  const auto add_keys = [&] {
    change.emplace(options, header).write(runtime, options.overfill, [&](FilterWindow& window) {
      keys.insert_into(window);
    });
    keys.forget();
  };
  const auto pass_absent = [&](FilterChain::Lookups& lookups, const FilterChain::Lookups::Answer& pass) {
    FilterReader& reader = change->reader();
    reader.rewind();
    const auto invert = [&](unsigned worker, const Rows<Bytes>& rows, const uint8_t* present) {
      uint8_t absent[batch_capacity];
      std::transform(present, present + rows.size, absent, std::logical_not());
      pass(worker, rows, absent);
    };
    lookups.answer(reader.header().shape, [&](FilterWindow& window) { reader.read(window.bytes()); }, invert);
  };
  const auto gather = [&](Shares& shares) {
    FilterChain old(runtime, shares, job.engine().operand(0).format().keys.type, 1, job.query().state, job.grouping());
    old.add_large(pass_absent);
    if (shares.is_everything()) {
      keys.keep([&](ScanConsumer& hashes) {
        ToBoth both(hashes, old);
        job.group(0, both);
      });
      add_keys();
    } else {
      if (!change) add_keys();
      job.group(0, old);
    }
    old.finish();
  };
  try {
    job.answer_by_shares(gather);
    job.engine().emitter().drain();
    if (const OutputFile* file = job.engine().emitter().file()) file->await_reader();
    return change->commit(job.engine(), job.engine().summarize("bloom"));
  } catch (const Error& error) {
    // Elsewhere it is no failure when the reader leaves.
    if (error.kind() != Error::Kind::closed_pipe) throw;
    throw Error(
        fmt::format("the reader left before it had all the new keys, so {} is unchanged; let it read to the end",
                    printable(options.filter)));
  }
}

}  // namespace hashcut
