// Random jobs on random files must print what the naive reference prints.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>

#include <memory>

#include "tests/support/trial.h"

namespace hashcut::test {
namespace {

// Runs the trial through the library or the program, on files or pipes. Only the library gives statistics.
Statistics check(const Trial& trial, bool piped, bool through_program) {
  Job job = trial.job;
  SCOPED_TRACE(command_line_of(job) + (piped ? ", piped" : "") + (through_program ? "" : ", as a library call"));
  const auto pipes = piped ? std::make_unique<Pipes>(job) : nullptr;
  Statistics statistics;
  if (through_program) {
    const Outcome outcome = run_hashcut(trial.folder, arguments_of(job));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(trial.mistake_in(outcome.out), "");
  } else {
    try {
      statistics = run_job(job, Output::to_file(trial.folder.path("out")));
      EXPECT_EQ(trial.mistake_in(trial.folder.read("out")), "");
      EXPECT_EQ(statistics.results, trial.results.size());
    } catch (const Error& error) {
      ADD_FAILURE() << error.what();
    }
  }
  EXPECT_TRUE(names_in(job.resources.temp_dir).empty());
  return statistics;
}

class Differential : public testing::TestWithParam<int> {
 protected:
  static void run_cases(uint64_t cases, uint64_t least_records, uint64_t most_records) {
    for (uint64_t index = 0; index < cases && !HasFailure(); ++index) {
      SCOPED_TRACE(fmt::format("case {}", index));
      Random random(most_records + 16 * index + GetParam());
      const Trial trial(random_recipe(least_records + random.below(most_records - least_records), random), random);
      const bool piped = random.one_in(3);
      check(trial, piped, random.one_in(5));
      if (random.one_in(4) && !HasFailure()) {
        EXPECT_EQ(run_job(trial.job, Output()).results, trial.results.size()) << command_line_of(trial.job);
      }
      if (HasFailure()) trial.folder.keep();
    }
  }

  // More threads than this machine may have CPUs.
  tbb::global_control threads{tbb::global_control::max_allowed_parallelism, 64};
};

TEST_P(Differential, AFewRecords) { run_cases(effort(100, 2000), 0, 40); }
TEST_P(Differential, SeveralChunks) { run_cases(effort(15, 300), 100, 40'000); }
TEST_P(Differential, BeyondTheBudget) { run_cases(effort(2, 40), 200'000, 700'000); }

INSTANTIATE_TEST_SUITE_P(Share, Differential, testing::Range(0, 4));

class Spilling : public testing::TestWithParam<Command> {};

// Random cases may happen to fit; these are sure not to.
TEST_P(Spilling, GivesTheSameBytesAsMemory) {
  Random random(static_cast<int>(GetParam()));
  Recipe recipe{.shape = Shape::wide, .draw = {.records = 250'000, .distinct = 500'000}};
  choose_command(GetParam(), recipe, random);
  Trial trial(recipe, random);

  trial.job.resources.memory = least_memory;
  EXPECT_GT(check(trial, false, false).peak_temp_bytes, 0);
  EXPECT_GT(check(trial, true, false).peak_temp_bytes, 0);
  trial.job.resources.memory = gibibyte;
  EXPECT_EQ(check(trial, false, false).peak_temp_bytes, 0);
}

INSTANTIATE_TEST_SUITE_P(EveryCommand, Spilling, testing::ValuesIn(all_commands));

class ManyThreads : public testing::TestWithParam<Command> {
  tbb::global_control threads_{tbb::global_control::max_allowed_parallelism, 64};
};

// A pipe may be of any length, so it gets all the threads that the budget allows.
TEST_P(ManyThreads, SixtyFourGiveTheSameBytes) {
  Random random(static_cast<int>(GetParam()));
  Recipe recipe{.shape = Shape::mixed, .draw = {.records = 200'000, .distinct = 300'000}};
  recipe.job.keys.type = random.pick({KeyType::text, KeyType::integer, KeyType::address});
  choose_command(GetParam(), recipe, random);
  Trial trial(recipe, random);
  trial.job.resources.memory = 2 * gibibyte;
  trial.job.resources.threads = 64;
  EXPECT_EQ(check(trial, true, false).threads, 64);
}

INSTANTIATE_TEST_SUITE_P(EveryCommand, ManyThreads, testing::ValuesIn(all_commands));

}  // namespace
}  // namespace hashcut::test
