// Temporary space stays within --temp-limit, and the ways of taking less of it change no answer.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/example.h"
#include "tests/support/trial.h"

namespace hashcut::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Statistics run_and_check(const Trial& trial) {
  Statistics statistics = run_job(trial.job, Output::to_file(trial.folder.path("out")));
  EXPECT_EQ(trial.mistake_in(trial.folder.read("out")), "");
  EXPECT_LE(statistics.peak_temp_bytes, trial.job.resources.temp_limit.value_or(UINT64_MAX));
  return statistics;
}

uint64_t limit_named_in(const std::string& message) {
  return std::stoull(message.substr(message.rfind("--temp-limit ") + 13)) * mebibyte;
}

class DiskOfEach : public testing::TestWithParam<Command> {};

TEST_P(DiskOfEach, WithNoneTheFilesAreReadAgain) {
  if (GetParam() >= Command::diff) return;
  Random random(static_cast<int>(GetParam()));
  Recipe recipe{.shape = Shape::wide, .draw = {.records = 100'000, .distinct = 200'000}};
  choose_command(GetParam(), recipe, random);
  if (GetParam() == Command::top) {
    recipe.job.max = 10;
  } else if (!recipe.job.filters()) {
    recipe.job.order = Order::any;
  }
  Trial trial(recipe, random);
  trial.job.resources = {.memory = least_memory, .temp_dir = "/no/such/folder", .temp_limit = 0};
  EXPECT_GT(run_and_check(trial).passes, 2);
}

TEST_P(DiskOfEach, SortingGivesTheSameBytes) {
  for (uint64_t index = 0; index < effort(3, 30); ++index) {
    Random random(100 * index + static_cast<int>(GetParam()));
    Recipe recipe = random_recipe(index % 3 == 2 ? effort(20'000, 400'000) : 300, random);
    if (recipe.format >= Format::counted) continue;
    recipe.files = 1;
    choose_command(GetParam(), recipe, random);
    Trial trial(recipe, random);
    SCOPED_TRACE(command_line_of(trial.job));
    trial.job.resources.strategy = Strategy::sort;
    run_and_check(trial);
  }
}

INSTANTIATE_TEST_SUITE_P(EveryCommand, DiskOfEach, testing::ValuesIn(all_commands));

class DiskSweep : public testing::TestWithParam<int> {};

TEST_P(DiskSweep, ARandomJobKeepsToTheLimitOrNamesOneThatWorks) {
  for (uint64_t index = 0; index < effort(1, 25) && !HasFailure(); ++index) {
    Random random(16 * index + GetParam());
    Recipe recipe = random_recipe(300'000, random);
    while (recipe.draw.distinct < 90'000 || recipe.job.resources.memory > 32 * mebibyte || recipe.job.filters()) {
      recipe = random_recipe(300'000, random);
    }
    recipe.job.resources.temp_limit = random.pick({0, 0, 100, 1000, 4000}) * kibibyte;
    Trial trial(recipe, random);
    SCOPED_TRACE(fmt::format("{} --temp-limit {}", command_line_of(trial.job), *recipe.job.resources.temp_limit));
    try {
      run_and_check(trial);
    } catch (const Error& error) {
      ASSERT_THAT(error.what(), HasSubstr("results in order"));
      EXPECT_TRUE(trial.job.order != Order::any || trial.job.rows);
      trial.job.resources.temp_limit = limit_named_in(error.what());
      run_and_check(trial);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Share, DiskSweep, testing::Range(0, 4));

class Disk : public Example {
 protected:
  // Of the last job that wrote to `stats`.
  uint64_t statistic(const std::string& name) {
    const std::string json = folder.read("stats");
    return std::stoull(json.substr(json.find('"' + name + "\":") + name.size() + 3));
  }

  void expect_same_with(const std::string& job, const std::string& options) {
    const std::string expected = out(fmt::format("hashcut {} --strategy hash | cksum", job));
    EXPECT_EQ(
        out(fmt::format("command time -f %M -o peak hashcut {} -m 16M {} --stats-json stats | cksum", job, options)),
        expected)
        << job;
    EXPECT_TRUE(sanitized || std::stoull(folder.read("peak")) * kibibyte <= least_memory) << job;
  }
};

TEST_F(Disk, IntegersComeInOrderWithNone) {
  out("{ seq 1 97 120000000; seq -f '-9%.0f00000000' 20000; seq -f '9%.0f00000000' 20000; seq 1 291 9000000; } >in");
  expect_same_with("once --int in", "--temp-limit 0");
  EXPECT_GT(statistic("passes"), 2);
}

TEST_F(Disk, ResultsThatCannotBeOrderedNameWhatWorks) {
  out("seq -f 'key number %.0f' 400000 >in");
  const std::string message = refusal(1, "hashcut count in -m 16M --temp-limit 1M");
  EXPECT_THAT(message, HasSubstr("--order any"));
  expect_same_with("count in", fmt::format("--temp-limit {}", limit_named_in(message)));
}

TEST_F(Disk, APipeCannotBeReadAgain) {
  EXPECT_THAT(refusal(1, "hashcut distinct -m 16M --temp-limit 1M <(seq 2000000)"),
              AllOf(HasSubstr("pipe"), HasSubstr("--temp-limit")));
  EXPECT_EQ(out("seq 1000 | hashcut distinct --total --temp-limit 0"), "1000\n");
}

TEST_F(Disk, ASmallFileSystemIsNotFilled) {
  const std::string mount = "mkdir -p small; unshare -rm bash -c 'mount -t tmpfs -o size=6m none small && ";
  if (out(mount + "true'").starts_with("status")) GTEST_SKIP() << err;
  out("seq -f 'a longer key, number %.0f' 600000 >in");
  EXPECT_EQ(out(mount + "hashcut distinct in -m 16M -T small --stats-json stats | cmp - in'"), "");
  EXPECT_GT(statistic("passes"), 2);
  EXPECT_THAT(refusal(1, mount + "hashcut distinct <(cat in) -m 16M -T small'"), HasSubstr("--temp-dir"));
}

TEST_F(Disk, ListsAndBatchesTakeMorePassesToo) {
  out("seq -f 'n%.0f.example' 300000 >list; seq -f 'www.n%.0f.example' 100000 2 500000 >in; tail -n 9 list >few");
  expect_same_with("filter --domain --in list --not-in few in", "--temp-limit 0");
  EXPECT_GT(statistic("passes"), 2);
  expect_same_with("top -e '(n.*[.])' --distinct 0 list in", "--temp-limit 0");
  folder.write("jobs", "top -n 3\ndistinct --total\nonce -e 'n(\\d+9)' --int\n");
  expect_same_with("batch jobs list in", "--temp-limit 0");
  EXPECT_EQ(statistic("peak_temp_bytes"), 0);
}

TEST_F(Disk, AnIntersectionWritesLittleMoreThanIsShared) {
  out("seq -f 'a longer key, number %.0f' 500000 >a; seq -f 'a longer key, number %.0f' 450001 950000 >b");
  expect_same_with("intersect a b", "");
  EXPECT_LT(statistic("temp_written_bytes"), statistic("input_bytes") / 4);
  expect_same_with("subtract a <(cat b)", "");
  EXPECT_LT(statistic("temp_written_bytes"), statistic("input_bytes") * 4 / 5);
}

TEST_F(Disk, TheLeadersOfSkewedFilesTakeNone) {
  out("seq 900000 | awk '{ print $1 % 3 ? $1 : $1 % 31 }' >in; head -n 50000 < <(yes 77) >late");
  for (const std::string type : {"", "--int"}) {
    expect_same_with("top in " + type, "");
    EXPECT_EQ(statistic("peak_temp_bytes"), 0);
    EXPECT_LE(statistic("passes"), 2);
    // The start of the input does not show this leader.
    expect_same_with("top in late " + type, "");
    EXPECT_EQ(statistic("peak_temp_bytes"), 0);
    EXPECT_EQ(statistic("passes"), 2);
  }
}

TEST_F(Disk, SortingTakesAKeyThatOutgrowsMemory) {
  out("{ head -n 700000 < <(yes same); seq 1000; } >in");
  expect_same_with("count in", "--strategy sort");
  EXPECT_GT(statistic("recuts"), 0);
}

TEST_F(Disk, FiltersNeedNone) {
  out("seq 600000 >in; { seq 520000 1020000; head -n 500000 < <(yes $'7\\nagain'); } >asked");
  out("hashcut bloom build --capacity 5e6 in -o large");
  EXPECT_EQ(out("none='-m 16M --temp-limit 0'; hashcut bloom build $none --capacity 5e6 in -o f && cmp f large && "
                "hashcut bloom build $none --counting --fpr 0.1 in -o f && hashcut bloom remove $none f in && "
                "hashcut bloom query --total f asked"),
            "0\n");
  expect_same_with("bloom query large asked", "--temp-limit 0");
  EXPECT_GT(statistic("passes"), 2);
}

TEST_F(Disk, AFrequentKeyNeedsNoneBehindManyThatRepeat) {
  out("{ seq 200000 | sed p; head -n 900000 < <(yes again); } >asked; echo again | hashcut bloom build --capacity 5e6 "
      "-o large");
  expect_same_with("bloom query large asked", "--temp-limit 0");
}

TEST_F(Disk, NewKeysNeedNone) {
  out("seq 2 2 900000 >old; { seq 2 2 900000; seq 1 9 800000; seq 1000; } >in");
  for (const std::string kind : {"--capacity 5e6", "--capacity 5e6 --int", "--counting --capacity 6e5 --fpr 0.1"}) {
    out(fmt::format("hashcut bloom build {} old -o f; cp f g", kind));
    EXPECT_EQ(out("hashcut bloom add --print-new f in -m 16M --temp-limit 0 --stats-json stats | cksum; cksum <f"),
              out("hashcut bloom add --print-new g in | cksum; cksum <g"))
        << kind;
    EXPECT_GT(statistic("passes"), 2);
  }
}

TEST_F(Disk, ApproximateAnswersAreTheSameWithNone) {
  out("seq -f '1%.0f' 200000 >a; seq -f '1%.0f' 198001 900000 >b; seq -f '1%.0f' 190000 210000 >c");
  for (const std::string options : {"", "c --int", "--layout classic", "--layout fuse --fpr 0.02 --int"}) {
    const std::string job = "hashcut intersect --approx -m 16M a b " + options;
    EXPECT_EQ(out(job + " --temp-limit 0 --stats-json stats | cksum"), out(job + " | cksum")) << job;
    EXPECT_GT(statistic("passes"), 2);
  }
}

TEST_F(Disk, KeysThatWaitForALargeFilterKeepAllTheirRows) {
  out("for n in 7 7 -5 90000000000; do echo $n; done >a; { cat a; seq 100 900000; } >b");
  EXPECT_EQ(out("hashcut intersect --approx --int --rows --keep all -m 16M a b"), folder.read("a"));
  out("printf '%s\\n' 10.0.0.1 2001:db8::1 10.0.0.1 >a; { cat a; hashcut gen ips -n 1e6 --distinct 1e8 --skew flat; } "
      ">b");
  EXPECT_EQ(out("hashcut intersect --approx --ip --rows --keep all -m 16M a b"), folder.read("a"));
}

TEST_F(Disk, AllRowsAndMatchesNeedNone) {
  out("seq -f 'n%.0f.example' 200000 >list; { cat list; tail -n 30000 list; } >pairs; tail -n 9 list >few");
  out("seq -f 'www.n%.0f.example' 199000 280000 >hosts; echo 'at-least 2 --rows --keep all' >jobs");
  for (const std::string job : {"at-least 2 --rows --keep all pairs", "batch jobs pairs",
                                "filter --domain --show-match --in list --not-in few hosts"}) {
    expect_same_with(job, "--temp-limit 0");
    EXPECT_GT(statistic("passes"), 3) << job;
    EXPECT_GT(statistic("results"), 900) << job;
  }
}

}  // namespace
}  // namespace hashcut::test
