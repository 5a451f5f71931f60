// The jobs on filter files, and approximate intersection.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <hashcut/jobs/bloom.h>
#include <hashcut/jobs/intersect.h>

#include <algorithm>

#include "tests/support/example.h"
#include "tests/support/trial.h"

namespace hashcut::test {
namespace {

using testing::HasSubstr;
using BloomJobs = Example;
using ApproximateIntersection = Example;

// Whether `part` can be had by leaving out some of `whole`.
bool is_subsequence(const std::vector<std::string>& part, const std::vector<std::string>& whole) {
  auto next = whole.begin();
  return std::all_of(part.begin(), part.end(), [&](const std::string& wanted) {
    next = std::find(next, whole.end(), wanted);
    return next != whole.end() && (++next, true);
  });
}

Output collect(std::vector<std::string>& results) {
  return Output::to_callback([&](const Result& result) {
    if (!result.is_header) results.emplace_back(result.text);
  });
}

Trial random_trial(Command command, uint64_t seed) {
  Random random(seed);
  const uint64_t records = random.pick({3, 100, 3000});
  Recipe recipe = random_recipe(records, random);
  while (recipe.job.command != command || recipe.job.order == Order::any) recipe = random_recipe(records, random);
  return {recipe, random};
}

TEST_F(ApproximateIntersection, LiesBetweenTheExactOneAndTheFirstOperand) {
  for (uint64_t seed = 0; seed < effort(40, 2000) && !HasFailure(); ++seed) {
    const Trial trial = random_trial(Command::intersect, seed);
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, command_line_of(trial.job)));
    std::vector<std::string> exact, approximate, again, all;
    Job job = trial.job;
    run_job(job, collect(exact));
    intersect_approximately({{job, job.operands}, 0.1}, collect(approximate));
    job.command = Command::at_most;
    run_job(job, collect(all));
    EXPECT_TRUE(is_subsequence(exact, approximate));
    EXPECT_TRUE(is_subsequence(approximate, all));

    const Pipes pipes(job);
    job.resources.threads = 1;
    intersect_approximately({{job, job.operands}, 0.1}, collect(again));
    EXPECT_TRUE(again == approximate);
  }
}

TEST_F(ApproximateIntersection, KeepsItsRateUnderEveryBudget) {
  out("seq 200000 >a; seq 100001 3000000 >b");
  for (const std::string options : {"-m 1G", "-m 1G --int", "-m 16M", "-m 16M --int", "-m 1G --layout classic"}) {
    const std::string job = "hashcut intersect --approx --fpr 0.01 a <(cat b) " + options;
    EXPECT_EQ(out(job + " >got; awk '$1 > 100000' got | wc -l"), "100000\n") << options;
    EXPECT_LT(std::stoi(out("awk '$1 <= 100000' got | wc -l")), 1200) << options;
  }
}

TEST_F(BloomJobs, AQueryMissesNoRecordThatAnExactFilterKeeps) {
  for (uint64_t seed = 0; seed < effort(40, 2000) && !HasFailure(); ++seed) {
    const Trial trial = random_trial(Command::filter_in, seed);
    const Job& job = trial.job;
    if (job.show_match) continue;
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, command_line_of(job)));
    const RecordOptions lines{.raw = job.records.raw, .nul_terminated = job.records.nul_terminated};
    const FilterLayout layouts[] = {FilterLayout::blocked, FilterLayout::classic, FilterLayout::counting};
    bloom_build(
        {{{lines, job.keys, job.resources}, folder.path("f"), {job.operands[1].paths}}, 0.05, {}, layouts[seed % 3]});

    std::vector<std::string> present, absent;
    BloomQueryOptions query{{{job.records, {}, job.resources}, folder.path("f"), job.operands[0]}};
    bloom_query(query, collect(present));
    query.invert = true;
    bloom_query(query, collect(absent));
    EXPECT_TRUE(is_subsequence(trial.results, present));
    EXPECT_EQ(present.size() + absent.size(), trial.operands[0].size());
  }
}

TEST_F(BloomJobs, AFilterIsSizedByDistinctKeysAndKeepsItsRate) {
  for (const std::string options : {"--layout blocked", "--layout classic", "--counting", "--int"}) {
    out("for i in 1 2 3; do seq 20000; done | hashcut bloom build -o f " + options);
    const FilterInfo info = bloom_info(folder.path("f"));
    EXPECT_NEAR(info.capacity, 20000, 2000) << options;
    EXPECT_NEAR(info.estimated_keys, 20000, 600) << options;
    EXPECT_NEAR(std::stoi(out("seq 20001 120000 | hashcut bloom query f | wc -l")), 100000 * info.current_fpr, 150)
        << options;
    EXPECT_LT(info.current_fpr, 0.0115) << options;
  }
}

TEST_F(BloomJobs, AFilterIsTheSameBytesUnderEveryBudget) {
  EXPECT_EQ(out("seq 300000 >in; hashcut bloom build --capacity 20000000 -m 16M -o small <in; "
                "hashcut bloom build --capacity 20000000 -m 1G -t 1 -o large in; cmp small large"),
            "");
  EXPECT_EQ(
      out("seq 900000 >more; hashcut bloom query -m 16M small <more | cmp - <(hashcut bloom query -m 1G large more)"),
      "");
}

TEST_F(BloomJobs, AFilterRemembersHowItsKeysWereMade) {
  EXPECT_EQ(out("echo 192.0.2.1 | hashcut bloom build --mask 24 --capacity 99 -o f; hashcut bloom query f",
                "192.0.2.9 a\n192.0.3.1 b\n"),
            "192.0.2.9 a\n");
  EXPECT_THAT(refusal(1, "hashcut bloom add --mask 16 f"), HasSubstr("--mask"));
  EXPECT_THAT(refusal(1, "hashcut bloom query --int f"), HasSubstr("--int"));
  EXPECT_EQ(out("echo Ann | hashcut bloom build -i --trim --capacity 99 -o f; hashcut bloom query f", " ANN\nbob\n"),
            " ANN\n");
}

TEST_F(BloomJobs, NewKeysArePrintedOnce) {
  out("hashcut bloom build --capacity 1000000 -o f /dev/null");
  EXPECT_EQ(out("hashcut bloom add --print-new f", "b\na\nb\n"), "b\na\n");
  EXPECT_EQ(out("hashcut bloom add --print-new f", "a\nc\n"), "c\n");
  EXPECT_EQ(out("{ seq 200000; seq 200000; } | hashcut bloom add --print-new f >new; sort -nuc new"), "");
  EXPECT_GT(std::stoi(out("wc -l <new")), 199'000);
}

TEST_F(BloomJobs, RemovalUndoesOneInsertionPerRecord) {
  out("hashcut bloom build --counting --capacity 1000 -o f", "a\na\nb\n");
  EXPECT_EQ(out("hashcut bloom remove f; printf 'a\\nb\\n' | hashcut bloom query f", "a\nb\n"), "a\n");
  EXPECT_EQ(out("hashcut bloom remove f; echo a | hashcut bloom query f", "a\n"), "");
  out("head -n 40 < <(yes hot) | hashcut bloom add f; head -n 39 < <(yes hot) | hashcut bloom remove f");
  EXPECT_EQ(out("hashcut bloom query f", "hot\n"), "hot\n");
  EXPECT_THAT(refusal(1, "hashcut bloom build -o plain; hashcut bloom remove plain", "a\n"), HasSubstr("counting"));
}

TEST_F(BloomJobs, OverfillingChangesNothingUnlessItIsAskedFor) {
  EXPECT_THAT(refusal(1, "seq 9000 | hashcut bloom build --capacity 1000 -o f"), HasSubstr("--overfill"));
  EXPECT_TRUE(folder.names().empty());
  out("seq 1000 | hashcut bloom build -o f; cp f before");
  EXPECT_THAT(refusal(1, "seq 9000 | hashcut bloom add --print-new f"), HasSubstr("--overfill"));
  EXPECT_EQ(out("cmp f before && seq 9000 | hashcut bloom add --overfill f && seq 9000 | hashcut bloom query -v f"),
            "");
  EXPECT_GT(bloom_info(folder.path("f")).current_fpr, 0.02);
}

TEST_F(BloomJobs, FiltersOfOneShapeMerge) {
  out("seq 600 | hashcut bloom build --capacity 2000 -o a; seq 401 1000 | hashcut bloom build --capacity 2000 -o b");
  EXPECT_EQ(out("hashcut bloom merge -o ab a b; seq 1000 | hashcut bloom build --capacity 2000 -o all; cmp ab all"),
            "");
  EXPECT_EQ(out("hashcut bloom merge --intersect -o a a b; seq 401 600 | hashcut bloom query -v a"), "");
  EXPECT_LT(std::stoi(out("seq 400 | hashcut bloom query a | wc -l")), 10);
  EXPECT_THAT(refusal(1, "seq 9 | hashcut bloom build -o c; hashcut bloom merge -o bad b c"), HasSubstr("--capacity"));
  EXPECT_THAT(refusal(1, "seq 9 | hashcut bloom build --int --capacity 2000 -o d; hashcut bloom merge -o bad b d"),
              HasSubstr("key options"));
}

TEST_F(BloomJobs, WritersAtTheSameTimeLoseNoKey) {
  EXPECT_EQ(out("hashcut bloom build --capacity 200000 -o f /dev/null; "
                "for i in 1 2 3 4 5 6; do seq $i 6 120000 | hashcut bloom add f & done; wait; "
                "seq 120000 | hashcut bloom query f | wc -l"),
            "120000\n");
}

}  // namespace
}  // namespace hashcut::test
