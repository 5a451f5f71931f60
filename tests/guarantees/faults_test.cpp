// Whichever file call fails, a job gives the right answer or a clear error, and leaves nothing behind.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <hashcut/jobs/bloom.h>
#include <hashcut/jobs/intersect.h>
#include <hashcut/jobs/split.h>

#include <optional>

#include "tests/support/fault_loop.h"
#include "tests/support/trial.h"

namespace hashcut::test {
namespace {

// The parameter says whether the input is beyond the budget. A small job has every one of its calls failed.
class Faults : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    recipe.job.resources.memory = least_memory;
    recipe.shape = spills() ? Shape::wide : Shape::mixed;
    recipe.draw.records = spills() ? 130'000 : 2000;
    recipe.draw.distinct = 4 * recipe.draw.records;
    target.write("out", "the old result\n");
  }

  static bool spills() { return GetParam(); }

  void check(const Trial& trial, const std::function<void()>& task) {
    const uint64_t places = spills() ? effort(2, 40) : 1000;
    const FaultReport report = run_fault_loop(task, target.path(), trial.job.resources.temp_dir, places);
    EXPECT_THAT(report.breaches, testing::IsEmpty()) << command_line_of(trial.job);
    EXPECT_GT(report.faults, 5);
    faults += report.faults;
    RecordProperty("faults", std::to_string(faults));
  }

  void check_job(Command command, bool piped = false, const char* name = "out") {
    choose_command(command, recipe, random);
    if (recipe.job.order == Order::any) recipe.job.order = Order::key;
    const Trial trial(recipe, random);
    check(trial, [&] {
      Job job = trial.job;
      std::optional<Pipes> pipes;
      if (piped) pipes.emplace(job);
      run_job(job, Output::to_file(target.path(name)));
    });
    EXPECT_EQ(trial.mistake_in(run_shell(target, fmt::format("zstd -dcf {}", name)).out), "");
  }

  BloomOptions bloom_options(const Trial& trial) const {
    return {trial.job, target.path("filter"), trial.job.operands[0]};
  }

  Random random{1};
  Recipe recipe;
  Scratch target;
  uint64_t faults = 0;
};

TEST_P(Faults, Top) { check_job(Command::top); }
TEST_P(Faults, CountToZstd) {
  recipe.job.resources.memory = 24 * mebibyte;
  check_job(Command::count, false, "new.zst");
}
TEST_P(Faults, DistinctFromAPipe) { check_job(Command::distinct, true); }
TEST_P(Faults, AtMostFromGzip) {
  recipe.codec = "gzip -1";
  recipe.files = 3;
  check_job(Command::at_most);
}
TEST_P(Faults, CountFromTar) {
  recipe.codec = as_tar_gz;
  check_job(Command::count);
}

TEST_P(Faults, OnceFromZipsInFilesAndPipes) {
  recipe.codec = as_zip;
  recipe.job.resources.memory = 24 * mebibyte;
  for (const bool piped : {false, true}) check_job(Command::once, piped);
}

TEST_P(Faults, Intersect) { check_job(Command::intersect); }
TEST_P(Faults, SubtractCsv) {
  recipe.format = Format::csv;
  check_job(Command::subtract);
}
TEST_P(Faults, Filter) { check_job(Command::filter_in); }
TEST_P(Faults, FilterFromPipes) { check_job(Command::filter_not_in, true); }

TEST_P(Faults, OnceInBitmaps) {
  recipe.job.keys.type = KeyType::integer;
  recipe.format = Format::binary;
  recipe.job.command = Command::once;
  recipe.draw = {.records = 1, .distinct = 1};
  Trial trial(recipe, random);
  trial.job.records.binary = Binary::u32;
  std::vector<uint64_t> pairs(spills() ? 1'500'000 : 1000);
  for (uint64_t& pair : pairs) pair = random.next();
  write_file(trial.job.operands[0].paths[0], {reinterpret_cast<const char*>(pairs.data()), 8 * pairs.size()});
  check(trial, [&] { run_job(trial.job, Output::to_file(target.path("out"))); });
}

TEST_P(Faults, ApproximateIntersectionOfDirectories) {
  recipe.job.command = Command::intersect;
  Trial trial(recipe, random);
  run_shell(trial.folder, "mkdir -p logs/old && mv in-0-0 logs/old");
  trial.job.operands[0].paths = {trial.folder.path("logs")};
  check(trial,
        [&] { intersect_approximately({{trial.job, trial.job.operands}}, Output::to_file(target.path("out"))); });
}

TEST_P(Faults, Split) {
  const Trial trial(recipe, random);
  for (const bool counts : {false, true}) {
    check(trial,
          [&] { split({trial.job, trial.job.operands[0], 3, target.path(counts ? "counts" : "parts"), counts}); });
  }
}

TEST_P(Faults, BloomBuildAndQuery) {
  const Trial trial(recipe, random);
  BloomBuildOptions options{bloom_options(trial)};
  if (spills()) options.capacity = 10'000'000;
  check(trial, [&] { bloom_build(options); });
  check(trial, [&] { bloom_query({bloom_options(trial)}, Output::to_file(target.path("out"))); });
}

TEST_P(Faults, BloomAddRemoveAndMerge) {
  const Trial trial(recipe, random);
  const BloomOptions options = bloom_options(trial);
  BloomBuildOptions empty{options, 0.01, 3 * recipe.draw.records, FilterLayout::counting};
  empty.input.paths = {"/dev/null"};
  bloom_build(empty);
  check(trial, [&] { bloom_add({options}); });
  check(trial, [&] { bloom_remove(options); });
  check(trial,
        [&] { bloom_merge({options.filter, {options.filter, options.filter}, false, false, options.resources}); });
}

TEST_P(Faults, BloomAddNew) {
  recipe.job.command = Command::distinct;
  const Trial trial(recipe, random);
  const BloomOptions options = bloom_options(trial);
  BloomBuildOptions empty{options, 0.01, recipe.draw.records};
  empty.input.paths = {"/dev/null"};
  bloom_build(empty);
  check(trial, [&] { bloom_add_new({options}, Output::to_file(target.path("out"))); });
  EXPECT_EQ(trial.mistake_in(target.read("out")), "");
}

INSTANTIATE_TEST_SUITE_P(Input, Faults, testing::Bool(),
                         [](const auto& spills) { return spills.param ? "BeyondTheBudget" : "Small"; });

}  // namespace
}  // namespace hashcut::test
