// The steps that a cluster runs: `split` and `--slice`.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <hashcut/jobs/split.h>

#include "tests/support/example.h"
#include "tests/support/trial.h"

namespace hashcut::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Split = Example;
using Slices = Example;

TEST_F(Split, PartsHoldEachRecordInOrderAndNoKeyTwice) {
  out("seq 300000 | awk '{ print $1, \"key\" $1 * 7 % 50021 }' >in; hashcut split -n 5 -f 2 -m 16M -o parts in");
  EXPECT_THAT(names_in(folder.path("parts")),
              ElementsAre("part-00000", "part-00001", "part-00002", "part-00003", "part-00004"));
  EXPECT_EQ(out("for part in parts/*; do sort -nc $part || exit; done; sort -nm parts/* | cmp - in"), "");
  EXPECT_EQ(out("for part in parts/*; do cut -d ' ' -f 2 $part | sort -u; done | wc -l"), "50021\n");
  EXPECT_NEAR(std::stoi(out("wc -l <parts/part-00003")), 60000, 3000);
  EXPECT_EQ(out("gzip -1 <in | hashcut split -n 5 -f 2 -t 1 -o again; diff -r parts again"), "");
}

TEST_F(Split, AKeyGoesToOnePartHoweverItIsSpelled) {
  EXPECT_EQ(
      out("hashcut split -n 99 --ip -o a; grep -l . a/* | wc -l", "192.0.2.1 x\n::ffff:192.0.2.1\nfrom 192.0.2.1:80\n"),
      "1\n");
  EXPECT_EQ(out("hashcut split -n 99 --int -o b; grep -l . b/* | wc -l", "7\n007\n+7\n"), "1\n");
}

TEST_F(Split, EveryPartHasTheHeaderAndNoRecordIsLost) {
  out("hashcut split -n 9 -c id -o parts", "id,name\r\n1,a\r\n,no key\r\n1,\"b\nc\"");
  EXPECT_EQ(out("head -qn 1 parts/* | uniq -c"), "      9 id,name\r\n");
  EXPECT_EQ(out("tail -qn +2 parts/* | sort"), out("sort", "1,a\r\n,no key\r\n1,\"b\nc\"\n"));
}

TEST_F(Split, TheDirectoryAppearsWholeOrNotAtAll) {
  folder.write("full/old", "");
  EXPECT_THAT(refusal(1, "hashcut split -n 2 -o full", "a\n"), HasSubstr("full"));
  EXPECT_THAT(refusal(1, "{ seq 500000; echo bad; } | hashcut split -n 2 --int -o parts"), HasSubstr("500001"));
  EXPECT_THAT(folder.names(), ElementsAre("full"));
  EXPECT_EQ(out("mkdir empty; hashcut split -n 1 -o empty/; cat empty/*", "a\n"), "a\n");
}

TEST_F(Split, MapShuffleAndReduceGiveTheOneMachineAnswer) {
  for (uint64_t seed = 0; seed < effort(40, 2000) && !HasFailure(); ++seed) {
    Random random(seed);
    Recipe recipe = random_recipe(random.pick({5, 300, 10000}), random);
    choose_command(Command::count, recipe, random);
    recipe.job.order = Order::natural;
    const Trial trial(recipe, random);
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, command_line_of(trial.job)));

    Job reduce = trial.job;
    reduce.records = {.raw = reduce.records.raw, .nul_terminated = reduce.records.nul_terminated, .counted = true};
    reduce.operands = {{}};
    const unsigned shares = random.pick({1, 2, 7});
    for (unsigned share = 1; share <= shares; ++share) {
      SplitOptions map{trial.job, trial.job.operands[0], 3, trial.folder.path(fmt::format("map-{}", share)), true};
      map.records.slice = Slice{share, shares};
      split(map);
      reduce.operands[0].paths.push_back(map.directory);
    }
    run_job(reduce, Output::to_file(folder.path("out")));
    EXPECT_EQ(trial.mistake_in(folder.read("out")), "");
    if (HasFailure()) trial.folder.keep();
  }
}

TEST_F(Slices, HoldEachRecordOnceWhereverTheyAreCut) {
  using namespace std::string_literals;
  const std::string path = folder.write("in", "\xef\xbb\xbfone\r\n\n\0\0two\na longer third\nx\ny\r\nlast"s);
  Job job{.command = Command::filter_not_in, .operands = {{{path}}, {{"/dev/null"}}}};
  for (unsigned shares = 1; shares < 45; ++shares) {
    std::string joined;
    for (unsigned share = 1; share <= shares; ++share) {
      job.records.slice = Slice{share, shares};
      run_job(job, Output::to_callback([&](const Result& result) { joined += result.text; }));
    }
    EXPECT_EQ(joined, "one\r\ntwo\na longer third\nx\ny\r\nlast\n") << shares;
  }
}

TEST_F(Slices, SkipAHeaderOnceAndNameTheTrueLine) {
  out("{ echo id; seq 1000; } >in");
  EXPECT_EQ(
      out("for i in 1 2 3; do hashcut distinct --header --int --slice $i/3 in; done | sort -n | cmp - <(seq 1000)"),
      "");
  EXPECT_THAT(refusal(1, "{ seq 1000; echo bad; } >n; hashcut count --int --slice 3/3 n"), HasSubstr("n:1001"));
}

TEST_F(Slices, RefusePipesAndLeaveAListWhole) {
  EXPECT_NE(out("echo a | hashcut count --slice 1/2"), "1\ta\n");
  EXPECT_THAT(err, HasSubstr("--slice"));
  EXPECT_EQ(out("seq 100 >in; for i in 1 2; do hashcut filter --in <(tac in) --slice $i/2 in; done | cmp - in"), "");
}

}  // namespace
}  // namespace hashcut::test
