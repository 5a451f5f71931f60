// compare and bench.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/example.h"

namespace hashcut::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Gt;
using testing::HasSubstr;
using testing::Le;
using testing::Not;
using testing::SizeIs;

// The number under `name` in each line.
std::vector<double> column(const std::string& json_lines, const std::string& name) {
  std::vector<double> numbers;
  std::istringstream lines(json_lines);
  for (std::string line; std::getline(lines, line);) {
    numbers.push_back(std::stod(line.substr(line.find('"' + name + "\":")).substr(name.size() + 3)));
  }
  return numbers;
}

class Measuring : public Example {
 protected:
  // A has 30000 distinct keys that B lacks, each twice.
  void SetUp() override { out("{ seq 40000; seq 40000; } >a; seq 30001 70000 >b"); }
};

TEST_F(Measuring, CompareCountsTheErrorsInTheResults) {
  const std::string report = out("hashcut compare --fpr 0.1 --bits-per-key 12 --layout classic --format json a b");
  const double loose = std::stod(out("hashcut intersect --approx --fpr 0.1 --layout classic --total a b")) - 10000;
  const double tight =
      std::stod(out("hashcut intersect --approx --bits-per-key 12 --layout classic --total a b")) - 10000;
  EXPECT_GT(tight, 0);
  EXPECT_THAT(column(report, "results"), ElementsAre(10000, 10000 + loose, 10000 + tight));
  EXPECT_THAT(column(report, "false_positives"), ElementsAre(0, loose, tight));
  EXPECT_THAT(column(report, "false_negatives"), Each(0));
  EXPECT_THAT(column(report, "measured_fpr"), ElementsAre(0, loose / 30000, tight / 30000));
  EXPECT_THAT(column(report, "peak_memory_bytes"), Each(Gt(0)));
}

TEST_F(Measuring, CompareTakesPipesAndSelectors) {
  const std::string files = out("hashcut compare --format json --int a b");
  const std::string pipes = out("sed 's/^/x /' a | hashcut compare --format json --int -f 2 -f 1 - <(gzip <b)");
  EXPECT_THAT(column(files, "results"), SizeIs(4));
  EXPECT_EQ(column(pipes, "measured_fpr"), column(files, "measured_fpr"));
}

TEST_F(Measuring, CompareNamesThePipeThatHeldABadRecord) {
  EXPECT_THAT(refusal(1, "hashcut compare --int a - --plot p.svg", "1\ntwo\n"), HasSubstr("standard input:2"));
  EXPECT_THAT(folder.names(), ElementsAre("a", "b"));
}

TEST_F(Measuring, CompareRefusesBadSettings) {
  EXPECT_THAT(refusal(2, "hashcut compare --fpr 0.1,5 a b"), HasSubstr("between 0 and 1"));
  EXPECT_THAT(refusal(2, "hashcut compare a b a"), HasSubstr("two operands"));
  EXPECT_THAT(refusal(2, "hashcut compare - -"), HasSubstr("only once"));
}

TEST_F(Measuring, BenchRunsEveryCombination) {
  const std::string report =
      out("hashcut bench -m 16M,32M --strategy bitmap,hash -t 1 --runs 2 --format json -- at-most 2 --int a");
  EXPECT_THAT(column(report, "results"), AllOf(SizeIs(8), Each(40000)));
  EXPECT_THAT(column(report, "memory_bytes"),
              ElementsAre(0x1p24, 0x1p24, 0x1p25, 0x1p25, 0x1p24, 0x1p24, 0x1p25, 0x1p25));
  EXPECT_THAT(column(report, "threads_used"), Each(1));
  EXPECT_THAT(report, AllOf(HasSubstr("\"strategy_used\":\"bitmap\""), HasSubstr("\"strategy_used\":\"hash\"")));
  if (!sanitized) {
    EXPECT_THAT(column(report, "peak_memory_bytes"), Each(AllOf(Gt(0), Le(0x1p25))));
  }
}

TEST_F(Measuring, BenchAllowsAnyOrderWhereTheJobDoes) {
  EXPECT_THAT(out("hashcut bench -m 16M --strategy bitmap,hash -- distinct --int --order any a"), HasSubstr("40,000"));
}

TEST_F(Measuring, BenchFailsIfResultsDiffer) {
  for (std::string order : {"key", "any"}) {
    EXPECT_THAT(refusal(1, fmt::format("while echo x >>a; do :; done & trap \"kill $!\" EXIT; "
                                       "hashcut bench -m 16M --runs 1000 -- count --order {} a",
                                       order)),
                HasSubstr("differs"));
  }
}

TEST_F(Measuring, BenchRefusesWhatItCannotRepeat) {
  for (std::string job :
       {"top", "top -", "top <(cat a)", "at-most 2", "subtract --minus a b", "filter --in <(cat a) b"}) {
    EXPECT_THAT(refusal(2, "hashcut bench -- " + job), HasSubstr("not a pipe"));
  }
  for (std::string job : {"bloom add f a", "bloom remove f a", "split -n 2 -o parts a", "bench", "gen log -n 1"}) {
    EXPECT_THAT(refusal(2, "hashcut bench -- " + job), HasSubstr("is not one"));
  }
  EXPECT_THAT(refusal(2, "hashcut bench -- distinct a -o a"), HasSubstr("--output"));
  EXPECT_THAT(refusal(2, "hashcut bench -- top -m 1G a"), HasSubstr("before the --"));
  EXPECT_THAT(refusal(1, "hashcut bench -- top missing"), HasSubstr("missing"));
}

TEST_F(Measuring, BenchRunsTheClassicProblemsAndLeavesNothing) {
  const std::string report = out("mkdir t; hashcut bench --scale 1e-4 -m 16M --runs 1 -T t --format json && rmdir t");
  EXPECT_THAT(column(report, "records"), ElementsAre(500, 5000, 5000, 10000, 3000, 3000));
  EXPECT_THAT(column(report, "results"), Each(Gt(0)));
}

TEST_F(Measuring, APlotShowsTheJobAsText) {
  out("hashcut bench -m 16M,32M --runs 1 --plot p.svg -- top --exclude $'<b>&\\e' a");
  EXPECT_THAT(folder.read("p.svg"),
              AllOf(HasSubstr("&#60;b&#62;&#38;\\x1b"), HasSubstr("32 MiB"), Not(HasSubstr("nan"))));
}

}  // namespace
}  // namespace hashcut::test
