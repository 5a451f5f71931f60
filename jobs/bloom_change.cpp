// The jobs that put keys into a filter file or take them out. Each writes a new file, a window at a time.
#include <fmt/format.h>
#include <hashcut/jobs/bloom.h>

#include "core/base/text.h"
#include "core/filter_file/filter_lock.h"
#include "core/filter_file/filter_reader.h"
#include "core/filter_file/filter_writer.h"
#include "core/probe/filter_hashes.h"
#include "core/probe/pending_lookups.h"
#include "jobs/key_job.h"
#include "jobs/keys_for_filter.h"
#include "jobs/stored_filter.h"

namespace hashcut {
namespace {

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
  KeysForFilter input(options, header.keys);
  check_destination(options.filter, input.engine.operand(0).files());
  check_filter_fits(input.engine.plan(), header.shape);
  input.read(layout);
  header.capacity = options.capacity.value_or(input.capacity());
  header.shape = FilterShape::for_rate(layout, header.capacity, options.fpr);

  FilterWriter writer(options.filter, header);
  const FilterFill fill = write_filter(input.engine.runtime(), header.shape, writer,
                                       [&](FilterWindow& window) { input.insert_into(window); });
  if (options.capacity && !options.overfill) check_not_overfull(header, fill, options.filter);
  writer.flush();
  const FilterLock lock(options.filter, FilterLock::Purpose::replace, options.resources.cancel);
  Statistics statistics = summarize(input.engine, header, input.distinct());
  input.engine.commit(statistics, [&] { writer.commit(); });
  return statistics;
}

Statistics bloom_add(const BloomAddOptions& options) {
  const FilterHeader header = header_to_change(options);
  KeysForFilter input(options, remembered_keys(header, options));
  check_filter_fits(input.engine.plan(), header.shape);
  input.read(header.shape.layout);
  FilterChange change(options, header);
  change.write(input.engine.runtime(), options.overfill, [&](FilterWindow& window) { input.insert_into(window); });
  return change.commit(input.engine, summarize(input.engine, header, input.distinct()));
}

Statistics bloom_remove(const BloomOptions& options) {
  const FilterHeader header = header_to_change(options);
  if (header.shape.layout != FilterLayout::counting) {
    throw Error(fmt::format("keys can be removed only from a counting filter; build {} with --counting",
                            printable(options.filter)));
  }
  KeysForFilter input(options, remembered_keys(header, options));
  check_filter_fits(input.engine.plan(), header.shape);
  input.read(header.shape.layout);
  uint64_t absent = 0;
  FilterChange change(options, header);
  change.write(input.engine.runtime(), true, [&](FilterWindow& window) { absent = input.remove_from(window); });
  Statistics statistics = summarize(input.engine, header, input.distinct());
  if (absent > 0)
    statistics.notes.push_back(fmt::format("{} of the records had a key that was not in the filter", absent));
  return change.commit(input.engine, std::move(statistics));
}

// The distinct keys are asked of the filter as it was, so no new key can hide another. The lock is held while
// they are printed, or two jobs could print the same key.
Statistics bloom_add_new(const BloomAddOptions& options, const Output& output) {
  refuse_weight(options.records);
  const FilterHeader header = header_to_change(options);
  if (is_same_file(output.path, options.filter)) {
    throw usage_error(fmt::format("the new keys would overwrite {}; give -o another file", printable(options.filter)));
  }
  const bool counting = header.shape.layout == FilterLayout::counting;
  KeyJob job({options.records, remembered_keys(header, options), options.resources},
             {.operands = {&options.input, 1},
              .query = {{.count = counting}},
              .presentation = {Order::input},
              .uses_filters = true,
              .other_memory = OutputFile::memory_needed(options.filter),
              .hashed_lanes = 2},
             output);
  const Runtime runtime = job.engine().runtime();
  check_filter_fits(runtime.plan, header.shape);
  job.engine().operand(0).use_stored_spelling();
  job.group(0, job.grouping());
  const auto results = job.arrangement();
  PendingLookups<Bytes> lookups(runtime, header.keys.type, job.query().state);
  job.grouping().reduce(lookups);
  FilterChange change(options, header);
  {
    FilterHashes hashes(runtime, header.keys.type, counting);
    lookups.answer(
        change.reader().header().shape, [&](FilterWindow& window) { change.reader().read(window.bytes()); },
        [&](unsigned worker, const Rows<Bytes>& rows, const uint8_t* present) {
          hashes.add(worker, rows);
          RowBuffer<Bytes> absent;
          results->take(worker, absent.pick(rows, present, false));
        });
    hashes.close();
    change.write(runtime, options.overfill, [&](FilterWindow& window) { hashes.insert_into(window); });
  }
  try {
    results->finish();
    job.engine().emitter().drain();
    if (const OutputFile* file = job.engine().emitter().file()) file->await_reader();
    return change.commit(job.engine(), job.engine().summarize("bloom"));
  } catch (const Error& error) {
    // Elsewhere it is no failure when the reader leaves.
    if (error.kind() != Error::Kind::closed_pipe) throw;
    throw Error(
        fmt::format("the reader left before it had all the new keys, so {} is unchanged; let it read to the end",
                    printable(options.filter)));
  }
}

}  // namespace hashcut
