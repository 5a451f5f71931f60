#include <fmt/format.h>
#include <hashcut/jobs/split.h>

#include "core/arrange/record_printer.h"
#include "core/emit/part_files.h"
#include "core/keys/decimal.h"
#include "core/keys/print.h"
#include "core/keys/split_hash.h"
#include "jobs/key_job.h"

namespace hashcut {
namespace {

// Records with no key go to the first part.
class Router : public PrintingScan {
 public:
  Router(Emitter& emitter, unsigned parts)
      : PrintingScan(emitter, nullptr), type_(emitter.style().keys.type), parts_(parts) {}

  void print(unsigned worker, const KeyBatch& batch) override {
    unsigned parts[batch_capacity] = {};
    KeySpeller speller(type_);
    const auto route = [&](const auto& lane) {
      const Rows<Bytes> keys = speller.spell(lane);
      for (size_t i = 0; i < keys.size; ++i) parts[lane.records[i]] = part_of(keys.keys[i], parts_);
    };
    batch.for_each_lane(route);
    ResultWriter& output = writer(worker);
    for (size_t i = 0; i < batch.size; ++i) output.write_record(batch.record(i), parts[i]);
  }

 private:
  const KeyType type_;
  const unsigned parts_;
};

// For the next step on a cluster: each key with a state that can still be merged. The pairs of --distinct go by their
// key.
class PartialWriter : public RowSink {
 public:
  PartialWriter(const RecordFormat& format, const ResultStyle& style, PartFiles& files, unsigned parts)
      : style_(style), has_pairs_(format.value_part), files_(files), parts_(parts) {}

  void take(unsigned /*worker*/, const AnyRows& any_rows) override {
    KeySpeller speller(style_.keys.type);
    const Rows<Bytes> rows = speller.spell(any_rows);
    const Int128* const amounts = rows.sums != nullptr ? rows.sums : rows.minima != nullptr ? rows.minima : rows.maxima;
    const bool is_typed = style_.keys.type != KeyType::text && !has_pairs_;
    const std::lock_guard lock(mutex_);
    for (size_t i = 0; i < rows.size; ++i) {
      const Bytes key = rows.keys[i];
      const unsigned part = part_of(has_pairs_ ? key_of_pair(key) : key, parts_);
      char printed[longest_printed_key + key_padding];
      write_plain_line(
          is_typed ? between(printed, print_key(printed, key, style_.keys)) : key,
          amounts != nullptr ? print_partial_amount(amounts[i], rows.count(i)) : std::to_string(rows.count(i)), style_,
          [&](std::string_view piece) { files_.append(part, piece); });
    }
  }

 private:
  const ResultStyle& style_;
  const bool has_pairs_;
  PartFiles& files_;
  const unsigned parts_;
  std::mutex mutex_;
};

void announce(const SplitOptions& options, const PartFiles& files) {
  if (options.on_staging) options.on_staging(files.staging_path());
}

Statistics finish(Engine& engine, PartFiles& files, const char* strategy) {
  engine.emitter().drain();
  files.flush();
  Statistics statistics = engine.summarize(strategy);
  engine.commit(statistics, [&] { files.commit(); });
  return statistics;
}

Statistics split_records(const SplitOptions& options) {
  refuse_weight(options.records);
  Engine engine(options.resources);
  engine.add_operands({&options.input, 1}, options.records, options.keys);
  engine.operand(0).use_stored_spelling();
  engine.start({}, Engine::Results::keys);
  // Nothing is cut into buckets, so their pool is never touched.
  PartFiles files(options.directory, options.parts, engine.plan().pool_bytes());
  announce(options, files);
  engine.emitter().route(options.parts, [&](const Result& record, unsigned part) {
    if (!record.is_header) return files.append(part, record.text);
    for (unsigned each = 0; each < options.parts; ++each) files.append(each, record.text);
  });
  Router(engine.emitter(), options.parts).run(engine.runtime(), engine.operand(0), true);
  return finish(engine, files, "stream");
}

Statistics split_counts(const SplitOptions& options) {
  const bool is_step = options.records.step == Step::read;
  KeyJob::Description description = measuring(options.input, options.records, {Order::count}, {});
  description.parts = options.parts;
  KeyJob job(options, description, {});
  PartFiles files(options.directory, options.parts, job.engine().plan().resident);
  announce(options, files);
  Emitter& emitter = job.engine().emitter();
  emitter.route(options.parts, [&](const Result& result, unsigned part) {
    write_plain_line(result.text, result.measure.text(), emitter.style(),
                     [&](std::string_view piece) { files.append(part, piece); });
  });
  if (!is_step) return finish(job.engine(), files, job.answer());
  PartialWriter partial(job.engine().operand(0).format(), emitter.style(), files, options.parts);
  return finish(job.engine(), files, job.answer_to(partial));
}

}  // namespace

Statistics split(const SplitOptions& options) {
  if (options.parts < 1 || options.parts > most_parts)
    throw usage_error(fmt::format("split makes 1 to {} parts", most_parts));
  if (options.directory.empty()) throw usage_error("split needs a directory for its parts");
  check_output_name(options.directory, Content::directory);
  return options.counts ? split_counts(options) : split_records(options);
}

}  // namespace hashcut
