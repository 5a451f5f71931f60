// Each job has its own projection and grouping on one scan, and all share one plan and one pool. When the input has
// ended, the jobs are reduced and printed in turn, each with the whole workspace. If that would pass the limit on
// temporary space, each job reads the files by itself instead.
#include <fmt/format.h>
#include <hashcut/jobs/batch.h>

#include <filesystem>

#include "core/base/text.h"
#include "core/group/grouping.h"
#include "jobs/question.h"

namespace hashcut {
namespace {

// A worker's batches for one more job, in Needs::parts.
constexpr size_t parts_for_a_reader = 16;

template <typename Options>
Question::Description description_of(const Options& options) {
  return describe(options);
}
Question::Description description_of(const OccurrenceOptions& options) {
  return describe(options, options.least, options.most);
}

auto bytes_to_records(const RecordFormat& format) {
  const RecordOptions& records = format.records;
  return std::tie(records.raw, records.nul_terminated, records.encoding, records.binary, records.json_records);
}

class Job {
 public:
  // Finds the mistakes that the options alone show.
  explicit Job(const BatchJob& given)
      : given_(given),
        description_(std::visit([](const auto& options) { return description_of(options); }, given.question)),
        format_(
            std::visit([](const auto& options) { return RecordFormat(options.input, options.records, options.keys); },
                       given.question)) {
    refuse_slice(format_.records);
    if (description_.presentation.whole_records) check_takes_records(given.output);
    if (!given.output.path.empty()) check_output_name(given.output.path);
  }

  const std::string& name() const { return given_.name; }

  void check_beside(const Job& earlier) const {
    if (bytes_to_records(format_) != bytes_to_records(earlier.format_)) {
      throw usage_error(
          "--raw, -z, --encoding, --binary and --records must be the same for all jobs; give them to batch");
    }
    const auto file_of = [](const Job& job) {
      std::error_code ignored;
      return std::filesystem::weakly_canonical(std::filesystem::absolute(job.given_.output.path, ignored), ignored);
    };
    std::error_code ignored;
    if (!given_.output.path.empty() && file_of(*this) == file_of(earlier) &&
        !std::filesystem::is_other(file_of(*this), ignored)) {
      throw usage_error(fmt::format("an earlier job writes {} too", printable(given_.output.path)));
    }
  }

  // The first job's operand is the engine's.
  void join(Engine& engine, const std::vector<std::string>& paths, bool is_first) {
    Needs& needs = engine.needs();
    if (is_first) engine.add_operand(format_, paths);
    scanner_ = is_first ? &engine.operand(0) : &own_scanner_.emplace(format_, engine.operand(0));
    question_.emplace(description_, given_.output, *scanner_);
    if (!given_.output.path.empty()) needs.fixed += OutputFile::memory_needed(given_.output.path);
    needs.copies_pipes |= question_->presentation.whole_records && !scanner_->files().all_regular();
    needs.resident |= question_->presentation.keeps_all_rows();
    if (is_first) return;
    Needs own;
    scanner_->add_needs(own);
    needs.operands += 1;
    needs.hashed_lanes += format_.lanes();
    needs.json += own.json;
    needs.patterns += own.patterns;
    needs.pattern_memory += own.pattern_memory;
    needs.parts += own.parts + parts_for_a_reader;
  }

  Scanner::Member start(const Runtime& runtime) {
    emitter_.emplace(given_.output, style_for(scanner_->format(), question_->results()), runtime.plan, runtime.monitor);
    grouping_ = std::make_unique<Grouping>(runtime, question_->query);
    return {*scanner_, question_->extras(), *grouping_, given_.name};
  }

  void end_input() { grouping_->finish(); }

  void forget_input() { grouping_.reset(); }

  void answer(Engine& engine) {
    if (given_.on_start) given_.on_start();
    answer_by_shares(engine);
    const uint64_t results = emitter_->drain();
    if (file() != nullptr) file()->flush();
    if (given_.on_finish) given_.on_finish(results);
  }

  // Records and bytes are read once, whatever the jobs make of them.
  void report(Statistics& all) {
    Statistics own;
    scanner_->report(own);
    question_->add_notes(own);
    for (const auto member : {&Statistics::records, &Statistics::skipped, &Statistics::dropped,
                              &Statistics::input_bytes, &Statistics::passes}) {
      all.*member = std::max(all.*member, own.*member);
    }
    all.results += emitter_->drain();
    for (const std::string& note : own.notes)
      all.notes.push_back(name().empty() ? note : fmt::format("{}: {}", printable(name()), note));
  }

  OutputFile* file() { return emitter_->file(); }

 private:
  // The first share is all that the common scan has gathered, if that has fitted.
  void answer_by_shares(Engine& engine) {
    const Runtime runtime = engine.runtime();
    const auto read = [&](ScanConsumer& gate) {
      scanner_->scan(runtime.plan, runtime.monitor, question_->extras(), gate);
    };
    std::unique_ptr<RowSink> results;
    engine.for_each_share([&](Shares& shares) {
      std::unique_ptr<Grouping> grouping = std::move(grouping_);
      const uint64_t key_bytes = grouping ? 0 : UINT64_MAX;
      if (!grouping) {
        grouping = std::make_unique<Grouping>(runtime, question_->query);
        question_->prepare(shares);
        shares.scan(read, *grouping, 1);
        grouping->finish();
      }
      if (!results) results = question_->arrangement(runtime, *emitter_, key_bytes);
      question_->give(runtime, *grouping, shares, *results);
    });
  }

  const BatchJob& given_;
  const Question::Description description_;
  const RecordFormat format_;
  std::optional<Scanner> own_scanner_;
  Scanner* scanner_ = nullptr;
  std::optional<Question> question_;
  std::optional<Emitter> emitter_;
  std::unique_ptr<Grouping> grouping_;
};

}  // namespace

Statistics batch(const BatchOptions& options) {
  if (options.jobs.empty()) throw usage_error("the batch has no jobs");
  if (options.jobs.size() > most_jobs) throw usage_error(fmt::format("a batch takes at most {} jobs", most_jobs));
  Engine engine(options.resources);
  std::deque<Job> jobs;
  for (const BatchJob& given : options.jobs) {
    with_name(given.name, [&] {
      const Job& job = jobs.emplace_back(given);
      for (size_t earlier = 0; earlier + 1 < jobs.size(); ++earlier) job.check_beside(jobs[earlier]);
    });
  }
  const auto for_each_job = [&](const std::function<void(Job&)>& work) {
    for (Job& job : jobs) with_name(job.name(), [&] { work(job); });
  };
  for (Job& job : jobs) job.join(engine, options.paths, &job == &jobs.front());
  const Output nowhere;
  engine.start(nowhere, Engine::Results::keys);
  if (engine.needs().copies_pipes) engine.prepare_to_read_twice(0);

  const Runtime runtime = engine.runtime();
  std::vector<Scanner::Member> members;
  for_each_job([&](Job& job) { members.push_back(job.start(runtime)); });
  try {
    // The rest is for putting results in order.
    if (engine.may_read_again()) runtime.pages.set_ceiling(runtime.pages.total() / 2);
    Scanner::scan_together(runtime.plan, runtime.monitor, members);
    for_each_job(&Job::end_input);
  } catch (const TempSpaceFull&) {
    if (!engine.may_read_again()) throw;
    for_each_job(&Job::forget_input);
  }
  runtime.pages.set_ceiling(UINT64_MAX);
  for_each_job([&](Job& job) { job.answer(engine); });

  Statistics statistics = engine.summarize("hash");
  statistics.notes.clear();  // those of the first job, which come again with its name
  for (Job& job : jobs) job.report(statistics);
  engine.commit(statistics, [&] {
    for (const auto step : {&OutputFile::place, &OutputFile::commit}) {
      for (Job& job : jobs) {
        if (job.file() != nullptr) (job.file()->*step)();
      }
    }
  });
  return statistics;
}

}  // namespace hashcut
