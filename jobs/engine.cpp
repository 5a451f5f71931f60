#include "jobs/engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/base/text.h"
#include "core/base/workers.h"
#include "core/memory/machine.h"

namespace hashcut {

Engine::Engine(const Resources& resources) : resources_(resources), monitor_(resources_) {
  needs_.memory = resources.memory ? *resources.memory : std::max(least_memory, default_memory());
  if (needs_.memory < least_memory) throw usage_error("the least --memory is 16M");
  needs_.threads = resources.threads != 0 ? resources.threads : default_threads();
  needs_.threads = std::min(needs_.threads, threads_with_room(needs_.memory));
  needs_.input_bytes = 0;
  monitor_.temp.set_limit(resources.temp_limit, room_for_temporary_files(resources.temp_dir));
  needs_.temp_limit = monitor_.temp.limit();
}

void Engine::add_operands(std::span<const Operand> operands, const RecordOptions& records, const KeyOptions& keys) {
  std::vector<RecordFormat> formats;
  for (const Operand& operand : operands) formats.emplace_back(operand, records, keys);
  if (std::ranges::any_of(formats,
                          [&](const RecordFormat& each) { return each.shape.kinds != formats[0].shape.kinds; })) {
    throw usage_error("under --int or --ip, select one part in every operand, or several in every operand");
  }
  for (size_t i = 0; i < operands.size(); ++i) add_operand(std::move(formats[i]), operands[i].paths);
}

void Engine::add_operand(RecordFormat format, const std::vector<std::string>& paths) {
  needs_.hashed_lanes = std::max(needs_.hashed_lanes, format.lanes());
  operands_.emplace_back(std::move(format), paths, needs_.memory / 8, TempSpace{resources_.temp_dir, &monitor_.temp})
      .add_needs(needs_);
  needs_.operands = operands_.size();
  const InputFiles& files = operands_.back().files();
  for (size_t i = 0; i < files.size(); ++i) {
    std::error_code ignored;
    const bool is_one_stream =
        files[i].path == "-" || (!files[i].regular && std::filesystem::is_fifo(files[i].path, ignored));
    if (is_one_stream && !streams_.insert(files[i].path).second) {
      throw usage_error(fmt::format("{} can be read only once; name it once", files[i].name()));
    }
  }
  if (needs_.fixed > needs_.memory / 4) {
    throw Error(fmt::format("the lists of input files outgrew their {} at {}; raise --memory, or pipe the files in",
                            format_size(needs_.memory / 4), operands_.back().files().name()));
  }
}

void Engine::start(const Output& output, Results results) {
  if (!output.path.empty()) needs_.fixed += OutputFile::memory_needed(output.path);
  plan_ = make_plan(needs_);
  if (const unsigned threads = threads_for(plan_.threads); threads < plan_.threads) {
    needs_.threads = threads;
    plan_ = make_plan(needs_);
  }
  pages_.emplace(plan_, resources_.temp_dir, monitor_);
  const ResultStyle style = operands_.empty() ? ResultStyle{} : style_for(operands_[0].format(), results);
  emitter_.emplace(output, style, plan_, monitor_);
}

void Engine::scan(size_t operand, ScanConsumer& consumer, Extras extras) {
  uint64_t all_bytes = 1;
  for (const Scanner& each : operands_) all_bytes += each.files().stored_bytes();
  const uint64_t bytes = operands_[operand].files().stored_bytes();
  scan(operand, consumer, extras, static_cast<double>(bytes) / static_cast<double>(all_bytes));
}

void Engine::scan_aside(size_t operand, ScanConsumer& consumer) { scan(operand, consumer, {}, 0); }

void Engine::scan(size_t operand, ScanConsumer& consumer, Extras extras, double weight) {
  const auto read = [&](ScanConsumer& first) { operands_[operand].scan(plan_, monitor_, extras, first); };
  shares_ != nullptr ? shares_->scan(read, consumer, weight) : read(consumer);
}

bool Engine::may_read_again() const {
  return std::ranges::all_of(operands_, [](const Scanner& each) { return each.files().all_regular(); });
}

void Engine::for_each_share(const std::function<void(Shares&)>& work, const std::string& other_way) {
  const bool may_repeat = may_read_again();
  const auto shares = std::make_unique<Shares>(runtime(), may_repeat);
  shares_ = shares.get();
  try {
    // Once there are several shares, the results keep pages open beside those of each scan.
    shares->run([&] { work(*shares); }, [&] { halve_buckets(); });
  } catch (const Shares::ResultsDoNotFit&) {
    // A row that is sorted has at most a key, its record, and a few bytes more. Whole records may be sorted twice.
    uint64_t enough = needs_.memory / 2;
    for (const Scanner& each : operands_) {
      if (!each.has_been_read()) continue;
      enough += (each.bytes() * 5 / 2 + 32 * each.tally().records) * (needs_.resident ? 2 : 1);
      if (!needs_.resident) break;
    }
    throw monitor_.temp.full("putting the results in order takes", std::max(enough, 2 * monitor_.temp.limit()),
                             other_way);
  } catch (const TempSpaceFull&) {
    if (may_repeat) throw;
    throw monitor_.temp.full("a pipe cannot be read twice, and reading it once takes", {},
                             "files in place of the pipe");
  }
  shares_ = nullptr;
}

void Engine::prepare_to_read_twice(size_t operand) { operands_[operand].prepare_to_read_twice(plan_); }

Statistics Engine::summarize(const char* strategy) {
  Statistics statistics;
  statistics.results = emitter_->drain();
  if (OutputFile* output = emitter_->file()) output->flush();
  for (const Scanner& operand : operands_) operand.report(statistics);
  statistics.memory_bytes = needs_.memory;
  statistics.peak_memory_bytes = peak_resident_bytes();
  statistics.peak_temp_bytes = monitor_.temp.peak();
  statistics.temp_written_bytes = monitor_.temp.written;
  statistics.buckets = monitor_.buckets;
  statistics.bitmap_bytes = monitor_.bitmap_bytes;
  statistics.threads = plan_.threads;
  statistics.strategy = strategy;
  statistics.recuts = monitor_.recuts;
  statistics.folds = monitor_.folds;
  statistics.seconds = monitor_.seconds();
  return statistics;
}

void Engine::commit(const Statistics& statistics, const std::function<void()>& commit_other) {
  monitor_.advance(0);  // the last chance to cancel
  if (resources_.before_commit) resources_.before_commit(statistics);
  OutputFile* const output = emitter_->file();
  if (output != nullptr && commit_other) output->place();
  if (commit_other) commit_other();
  if (output != nullptr) output->commit();
}

Statistics Engine::finish(const char* strategy) {
  Statistics statistics = summarize(strategy);
  commit(statistics);
  return statistics;
}

Plan with_half_the_buckets(Plan plan) {
  const size_t open_before = plan.open_buckets();
  plan.fan_out = std::max<size_t>(8, plan.fan_out / 2);
  plan.small_pool_pages -= (open_before - plan.open_buckets()) * (plan.stage == 0 ? plan.threads : 1);
  return plan;
}

ResultStyle style_for(const RecordFormat& format, Engine::Results results) {
  const bool is_passed_on = format.records.step == Step::read || format.records.step == Step::group;
  const bool is_tuple = format.shape.is_tuple();
  return {.keys = is_tuple ? KeyOptions{} : format.shape.keys,
          .counts = results == Engine::Results::counts,
          .origin = is_passed_on ? KeyOrigin::cells : format.key_origin,
          .terminator = format.terminator,
          .joined = format.key_parts > 1 && !is_tuple,
          .shape = &format.shape,
          .prints_tuples = is_tuple && !is_passed_on,
          .measure = format.shown_measure};
}

void refuse_slice(const RecordOptions& records) {
  if (!records.slice) return;
  throw usage_error("--slice is for count, distinct, filter, split and bloom build, whose shares can be put together");
}

void refuse_weight(const RecordOptions& records) {
  if (records.weight || records.by || records.distinct || records.every || records.per) {
    throw usage_error("--weight, --by, --distinct, --every and --per are for top and count");
  }
}

void check_takes_records(const Output& output) {
  if (output.format != Output::Format::plain && (output.descriptor >= 0 || !output.path.empty())) {
    throw usage_error("whole records are printed as they are; leave out --format");
  }
}

}  // namespace hashcut
