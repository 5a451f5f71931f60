// What only a program that calls the library sees: callbacks, statistics, progress and cancellation.
#include <gmock/gmock.h>
#include <hashcut/jobs/count.h>
#include <hashcut/jobs/distinct.h>
#include <hashcut/jobs/intersect.h>
#include <hashcut/jobs/split.h>

#include <optional>
#include <thread>

#include "tests/support/trial.h"

namespace hashcut::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::optional<Error::Kind> failure_of(const std::function<void()>& job) {
  try {
    job();
    return std::nullopt;
  } catch (const Error& error) {
    return error.kind();
  }
}

Recipe spilling(Command command, Random& random) {
  Recipe recipe{.shape = Shape::wide, .draw = {.records = 150'000, .distinct = 300'000}};
  choose_command(command, recipe, random);
  recipe.job.resources.memory = least_memory;
  return recipe;
}

TEST(Library, ACallbackGetsKeysUnquotedWithCountsAndShares) {
  const Scratch folder;
  TopOptions options;
  options.input = {{folder.write("table", "k,v\n\"a\nb\",1\n,2\nc,3\n\"a\nb\",4\nd,5\n")},
                   {Selector::Kind::columns, {"k"}}};
  options.limit = 2;
  std::vector<std::tuple<std::string, uint64_t, double>> results;
  const Statistics statistics =
      top(options, Output::to_callback([&](const Result& r) { results.emplace_back(r.text, r.count, r.share); }));
  EXPECT_EQ(results, (decltype(results){{"a\nb", 2, 0.5}, {"c", 1, 0.25}}));
  EXPECT_EQ(statistics.records, 5);
  EXPECT_EQ(statistics.skipped, 1);
  EXPECT_EQ(statistics.results, 2);
  EXPECT_EQ(statistics.input_bytes, folder.read("table").size());
  EXPECT_THAT(statistics.notes, ElementsAre(testing::HasSubstr("table:4")));
}

TEST(Library, ACallbackTellsHeadersFromRecords) {
  const Scratch folder;
  DistinctOptions options;
  options.input = {{folder.write("table", "k,v\r\na,1\r\na,2\nb,3")}, {Selector::Kind::columns, {"k"}}};
  options.rows = true;
  std::vector<std::pair<std::string, bool>> results;
  distinct(options, Output::to_callback([&](const Result& r) { results.emplace_back(r.text, r.is_header); }));
  EXPECT_EQ(results, (decltype(results){{"k,v\r\n", true}, {"a,1\r\n", false}, {"b,3\n", false}}));
}

TEST(Library, ImpossibleOptionsAreUsageErrors) {
  const Operand nothing{{"/dev/null"}};
  const auto with = [&](const std::function<void(CountOptions&)>& change) {
    CountOptions options{{}, nothing};
    change(options);
    return failure_of([&] { count(options, Output()); });
  };
  const auto usage = Error::Kind::usage;
  EXPECT_EQ(with([](CountOptions&) {}), std::nullopt);
  EXPECT_EQ(with([](CountOptions& o) { o.resources.memory = least_memory - 1; }), usage);
  EXPECT_EQ(with([](CountOptions& o) { o.keys.mask = Mask{33, 64}; }), usage);
  EXPECT_EQ(with([](CountOptions& o) { o.records.slice = Slice{3, 2}; }), usage);
  EXPECT_EQ(with([](CountOptions& o) { o.records.slice = Slice{0, 0}; }), usage);
  EXPECT_EQ(with([](CountOptions& o) { o.input.selector = {Selector::Kind::fields, {"x"}}; }), usage);
  EXPECT_EQ(with([](CountOptions& o) { o.input.selector = {Selector::Kind::regex, {}}; }), usage);
  EXPECT_EQ(failure_of([&] { intersect({{}, {}}, Output()); }), usage);
  EXPECT_EQ(failure_of([&] { intersect({{}, std::vector(65, nothing)}, Output()); }), usage);
  EXPECT_EQ(failure_of([&] { intersect_approximately({{{}, {nothing, nothing}}, 0.0}, Output()); }), usage);
  EXPECT_EQ(failure_of([&] { distinct({{{}, Order::count}, nothing}, Output()); }), usage);
  EXPECT_EQ(failure_of([&] { split({{}, nothing, 0, "parts"}); }), usage);
}

TEST(Library, TwoJobsRunAtOnce) {
  Random random(1);
  const Trial trials[] = {{spilling(Command::count, random), random}, {spilling(Command::intersect, random), random}};
  const auto run = [](const Trial& trial) {
    for (int round = 0; round < 3; ++round) {
      run_job(trial.job, Output::to_file(trial.folder.path("out")));
      EXPECT_EQ(trial.mistake_in(trial.folder.read("out")), "");
    }
  };
  const std::jthread other(run, std::cref(trials[0]));
  run(trials[1]);
}

class EachJob : public testing::TestWithParam<Command> {
 protected:
  Random random{1};
  Trial trial{spilling(GetParam(), random), random};
};

TEST_P(EachJob, ReportsProgressAndCanBeCancelledInEveryPhase) {
  std::vector<std::string> phases;
  std::atomic<int> callers = 0;
  trial.job.resources.on_progress = [&](const Progress& progress) {
    EXPECT_EQ(++callers, 1);
    EXPECT_TRUE(progress.total == 0 || progress.done <= progress.total) << progress.phase;
    if (phases.empty() || phases.back() != progress.phase) phases.emplace_back(progress.phase);
    --callers;
  };
  run_job(trial.job, Output::to_callback([](const Result&) {}));
  ASSERT_THAT(phases, testing::Contains("reading"));

  const std::string out = trial.folder.write("out", "old");
  for (const std::string& phase : phases) {
    std::atomic<bool> cancel = false;
    trial.job.resources.cancel = &cancel;
    trial.job.resources.on_progress = [&](const Progress& progress) { cancel = cancel || progress.phase == phase; };
    EXPECT_EQ(failure_of([&] { run_job(trial.job, Output::to_file(out)); }), Error::Kind::cancelled) << phase;
    EXPECT_TRUE(read_file(out) == "old") << phase;
    EXPECT_THAT(names_in(trial.job.resources.temp_dir), IsEmpty());
  }
}

TEST_P(EachJob, EndsWithWhatItsCallbackThrows) {
  size_t calls = 0;
  const size_t last = trial.results.size() / 2 + 1;
  const auto refuse = [&](const Result&) {
    if (++calls >= last) throw std::domain_error("enough");
  };
  EXPECT_THROW(run_job(trial.job, Output::to_callback(refuse)), std::domain_error);
  EXPECT_EQ(calls, last);
}

INSTANTIATE_TEST_SUITE_P(Library, EachJob,
                         testing::Values(Command::top, Command::count, Command::intersect, Command::filter_in));

}  // namespace
}  // namespace hashcut::test
