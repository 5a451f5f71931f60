// Measures, groups, intervals and batches: against a naive reference, under faults, and within the budget.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <hashcut/jobs/batch.h>

#include "tests/support/example.h"
#include "tests/support/fault_loop.h"
#include "tests/support/log_questions.h"
#include "tests/support/resident.h"

namespace hashcut::test {
namespace {

using testing::HasSubstr;

// The parameter says whether the keys are beyond the budget.
class LogQuestions : public testing::TestWithParam<bool> {
 protected:
  Resources resources(uint64_t least) {
    const uint64_t memory = GetParam() ? least : random.pick({least, 256 * mebibyte});
    return {.memory = memory, .threads = random.pick({1U, 2U, 4U}), .temp_dir = temp.path()};
  }

  BatchOptions batch_of(const std::vector<TopOptions>& questions) {
    BatchOptions options{.paths = questions[0].input.paths, .resources = resources(32 * mebibyte)};
    for (const TopOptions& question : questions) {
      BatchJob& job = options.jobs.emplace_back(
          BatchJob{question, Output::to_file(target.path(std::to_string(options.jobs.size())))});
      if (question.limit == UINT64_MAX)
        job.question = CountOptions{static_cast<const JobOptions&>(question), question.input};
    }
    return options;
  }

  Scratch folder, target, temp;
  Random random{GetParam()};
  const SampleLog log{folder, GetParam() ? 200'000U : 3000U, GetParam() ? 10'000'000U : 50U, random};
};

TEST_P(LogQuestions, GiveTheNaiveAnswer) {
  uint64_t spilled = 0;
  for (uint64_t round = 0; round < (GetParam() ? effort(6, 300) : effort(100, 5000)); ++round) {
    TopOptions question = log.question(random);
    question.resources = resources(least_memory);
    if (random.one_in(5)) question.resources.strategy = Strategy::sort;
    spilled += ask(question, Output::to_file(target.path("out"))).peak_temp_bytes;
    ASSERT_TRUE(target.read("out") == log.answer(question)) << "round " << round;
  }
  EXPECT_EQ(spilled > 0, GetParam());
}

TEST_P(LogQuestions, GiveItInABatchToo) {
  for (uint64_t round = 0; round < (GetParam() ? effort(1, 50) : effort(10, 500)); ++round) {
    const std::vector questions{log.question(random), log.question(random), log.question(random), log.question(random)};
    EXPECT_EQ(batch(batch_of(questions)).passes, 1);
    for (size_t job = 0; job < questions.size(); ++job) {
      ASSERT_TRUE(target.read(std::to_string(job)) == log.answer(questions[job]))
          << "round " << round << ", job " << job;
    }
  }
}

TEST_P(LogQuestions, ChangeAllFilesOfABatchOrNoneWhicheverCallFails) {
  if (GetParam() && effort(0, 1) == 0) GTEST_SKIP() << "it takes --long";
  std::vector questions{log.question(random), log.question(random)};
  questions[0].records = {.zone = "UTC", .distinct = "path", .every = std::chrono::hours(1)};
  questions[1].records = {.weight = "bytes", .zone = "UTC", .by = By::mean, .every = std::chrono::hours(1)};
  target.write("0", "the old result\n");
  const BatchOptions options = batch_of(questions);
  const FaultReport report = run_fault_loop([&] { batch(options); }, target.path(), temp.path(), GetParam() ? 10 : 6);
  EXPECT_THAT(report.breaches, testing::IsEmpty());
  EXPECT_GT(report.faults, 20);
}

INSTANTIATE_TEST_SUITE_P(, LogQuestions, testing::Bool());

using Measures = Example;

TEST_F(Measures, StayWithinTheBudget) {
  if (!peak_is_the_programs_own()) GTEST_SKIP();
  out(R"(seq 800000 | awk '{ print 1798848000 + $1 % 86400, "k" $1 % 300000, $1, $1 % 7 }' >in)");
  folder.write("jobs",
               "count -f 2 --distinct 3 -o a\ntop -f 3 --per 2 --weight 3 --by max -o b\nonce --int -f 3 --total\n");
  const std::tuple<const char*, int, const char*> runs[] = {
      {"count -f 4 --distinct 3", 16, "7\n"},
      {"count -f 2 --weight 3 --by mean --format table", 16, "300001\n"},
      {"top -n 2 --int -f 3,4 --per 2 --format csv", 16, "600001\n"},
      {"count -f 2 --every 1s --zone Europe/Berlin --format json", 16, "800000\n"},
      {"batch jobs", 24, "2\n"}};
  for (const auto& [job, mebibytes, lines] : runs) {
    EXPECT_EQ(out(fmt::format("command time -f %M -o peak hashcut {} in -m {}M -t 8 | wc -l", job, mebibytes)), lines)
        << job;
    EXPECT_LE(std::stoi(folder.read("peak")), mebibytes * 1024) << job;
  }
}

TEST_F(Measures, AreExactToNinePlacesWithinTheirRange) {
  const std::string weigh = "hashcut count -f 1 --weight 2 ";
  EXPECT_EQ(out(weigh, "a 0.0000000005\na 0.0000000015\nb -1e-9\nc 1.50E2\nd -\n"),
            "150\tc\n0.000000002\ta\n0\td\n-0.000000001\tb\n");
  EXPECT_EQ(out(weigh + "--by mean", "a 1\na 0\na 0\na -\nb -\nc 0.000000001\nc 0\n"), "0.333333333\ta\n0\tc\n");
  EXPECT_EQ(err, "");
  EXPECT_EQ(out(weigh + "--min -1 --max 0.5", "a -1\nb -1.1\nc 0.5\nd 0.6\n"), "0.5\tc\n-1\ta\n");
  EXPECT_EQ(out(weigh, "a 1.5e19\na 1.5e19\na -1.5e19\n"), "15000000000000000000\ta\n");
  EXPECT_THAT(refusal(1, weigh, "a -1.5e19\na -1.5e19\n"), HasSubstr("2^64"));
  EXPECT_THAT(refusal(1, weigh, "a 1\na 1,5\n"), HasSubstr(":2: the weight \"1,5\" is not a number"));
  EXPECT_THAT(refusal(1, "hashcut once --counted", "0.5\ta\n"), HasSubstr("no number of occurrences"));
  EXPECT_THAT(refusal(2, "hashcut count --by max", "a\n"), HasSubstr("--weight"));
}

TEST_F(Measures, HintAtCountedInput) {
  EXPECT_EQ(out("hashcut top --ip", "9\t192.0.2.1\n3\t192.0.2.2\n"), "1\t192.0.2.1\n1\t192.0.2.2\n");
  EXPECT_THAT(err, HasSubstr("--counted"));
}

TEST_F(Measures, KeepEachPartWholeInEveryFormat) {
  folder.write("in", "id,note,group\n10,\"a\tb\",=1+1\n9,-5,=1+1\n9,\"say \"\"x\"\"\",\"y\tz\"\n");
  const std::string top = "hashcut top --int -c id,note --per group in --format ";
  EXPECT_EQ(out(top + "plain"), "1\t\"y\\tz\"\t9\tsay \"x\"\n1\t=1+1\t9\t-5\n1\t=1+1\t10\t\"a\\tb\"\n");
  EXPECT_EQ(out(top + "csv"),
            "group,id,note,count\n\"y\tz\",9,\"say \"\"x\"\"\",1\n'=1+1,9,-5,1\n'=1+1,10,\"a\tb\",1\n");
  EXPECT_THAT(out(top + "json"), HasSubstr(R"("count":1,"parts":{"group":"=1+1","id":"10","note":"a\tb"}})"));
  EXPECT_EQ(out("hashcut count -c id,note --weight id --by min --format csv --where id=0 in"), "id,note,min\n");
  EXPECT_EQ(out("LC_ALL=C hashcut count -f 1,2 --weight 3 --by max --format table | tr -d '#' | tr -s ' '",
                "a x 1000.5\nb\x1b y -2\n"),
            " max 1 2\n1,000.5 a x\n -2 b\\x1b y\n");
  EXPECT_THAT(refusal(2, "hashcut distinct --rows --format csv in"), HasSubstr("whole records"));
}

TEST_F(Measures, TypedKeysOfSeveralPartsServeTheOtherJobs) {
  folder.write("a", "10 x\n009 y\n9 y\n9 x\n");
  folder.write("b", "+9 y\n10 y\n");
  EXPECT_EQ(out("hashcut distinct --int -f 1,2 a"), "9\tx\n9\ty\n10\tx\n");
  EXPECT_EQ(out("hashcut intersect --int -f 1,2 --rows a b"), "009 y\n");
  EXPECT_EQ(out("hashcut bloom build --int -f 1,2 --fpr 1e-6 -o f b && hashcut bloom query -f 1,2 f a"),
            "009 y\n9 y\n");
  EXPECT_EQ(out("hashcut bloom add -f 1,2 --print-new --overfill f a"), "10\tx\n9\tx\n");
  EXPECT_THAT(refusal(2, "hashcut intersect --int -f 1,2 -f 1 a b"), HasSubstr("every operand"));
}

using Batch = Example;

TEST_F(Batch, JobsThatReadATableInDifferentWaysGiveWhatTheyGiveAlone) {
  out(R"({ echo id,note; seq 60000 | awk '{ print $1 % 1000 ",\"two\nlines " $1 % 7 "\"" }'; } >in; gzip -k in)");
  const char* const jobs[] = {"count -c note",           "distinct",
                              "at-most 60 --int -c id",  "count -d , -f 1 --order input",
                              "distinct --rows -c note", "at-least 2 --total"};
  std::string lines, expected;
  for (const char* job : jobs) {
    lines += fmt::format("{}\r\n", job);
    expected += fmt::format("==> {} <==\n{}", job, out(fmt::format("hashcut {} in", job)));
  }
  folder.write("jobs", "\xef\xbb\xbf# saved on Windows\r\n\r\n" + lines);
  for (const char* input : {"in", "in.gz", "<(cat in)"}) {
    EXPECT_TRUE(out(fmt::format("hashcut batch jobs {}", input)) == expected) << input << err;
  }
}

TEST_F(Batch, JobsThatShareTheLinesOfALogGiveWhatTheyGiveAlone) {
  out("hashcut gen log -n 9000 >in; printf 'no log line\\n%0600000d\\n' 0 >>in; hashcut gen log -n 900 >>in");
  const char* const jobs[] = {"count -c path,status --match POST", "top --ip --weight bytes --where 'agent~curl'",
                              "distinct -f 1", "count --every 10s", "once --rows -c client"};
  std::string lines, expected;
  for (const char* job : jobs) {
    lines += fmt::format("{}\n", job);
    expected += fmt::format("==> {} <==\n{}", job, out(fmt::format("hashcut {} in", job)));
  }
  folder.write("jobs", lines);
  EXPECT_TRUE(out("hashcut batch jobs in") == expected) << err;
}

TEST_F(Batch, ItsConditionsAreNarrowedByAJobsOwn) {
  folder.write(
      "jobs",
      "count -f 2 --since 2027-01-01 --until 2027-01-04 --match x  # a comment\ncount -f \"2\" --where '3 = a#b'\n");
  const std::string log = "2027-01-01 xy -\n2027-01-02 xy -\n2027-01-02 x a#b\n2027-01-03 y a#b\n2027-01-04 xy -\n";
  EXPECT_EQ(out("hashcut batch jobs --since 2027-01-02 --match y | grep -v '^=='", log), "1\txy\n1\ty\n");
}

TEST_F(Batch, AWrongLineIsNamedBeforeAnyInputIsRead) {
  for (const char* line : {"filter --in x", "top other.log", "top -m 1G", "top -o a", "top --where 'x",
                           "top --every 7m", "top --raw", "top -e '('", "at-most"}) {
    folder.write("jobs", fmt::format("count -o a\n\n{}\n", line));
    EXPECT_THAT(refusal(2, "hashcut batch jobs no-such-file"), HasSubstr("jobs:3: ")) << line;
  }
  EXPECT_THAT(refusal(2, "hashcut batch /dev/null no-such-file"), HasSubstr("no jobs"));
}

TEST_F(Batch, SaysWhichJobFailedAndWhatBudgetItNeeds) {
  folder.write("jobs", "count -o a\ncount --int -o b\n");
  EXPECT_THAT(refusal(1, "hashcut batch jobs", "1\nx\n"),
              testing::ContainsRegex("jobs:2: .*:2: \"x\" is not an integer"));
  EXPECT_EQ(folder.names(), std::vector<std::string>{"jobs"});
  EXPECT_THAT(refusal(1, "hashcut batch <(yes 'top -c a' | head -n 100) -m 16M", "a\n1\n"), HasSubstr("--memory"));
}

}  // namespace
}  // namespace hashcut::test
