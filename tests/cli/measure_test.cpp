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

TEST_F(Measuring, CompareSweepsLayoutsAndBudgets) {
  const std::string report =
      out("hashcut compare --layout classic,fuse,fuse --fpr 0.1 -m 16M,32M --runs 2 --format json --plot p.svg a b | "
          "tee report");
  EXPECT_EQ(out("hashcut count -j layout,memory_bytes --order input --where method=bloom report"),
            "1\tclassic\t16777216\n1\tfuse\t16777216\n1\tclassic\t33554432\n1\tfuse\t33554432\n");
  const std::vector<double> results = column(report, "results"), precision = column(report, "precision");
  ASSERT_THAT(results, SizeIs(6));
  for (size_t row = 0; row < results.size(); ++row) EXPECT_DOUBLE_EQ(precision[row], 10000 / results[row]);
  EXPECT_THAT(folder.read("p.svg"), AllOf(HasSubstr("fuse, in theory"), HasSubstr("classic, measured"),
                                          HasSubstr("log2(1/rate)"), Not(HasSubstr("blocked")), Not(HasSubstr("nan"))));
}

TEST_F(Measuring, CompareShowsTheExactKeysSize) {
  EXPECT_EQ(column(out("hashcut compare --fpr 0.1 --format json a b"), "bits_per_key").at(0), 40);
  EXPECT_EQ(
      column(out("hashcut compare --fpr 0.1 --format json --int a <(echo 1; echo 5000000000)"), "bits_per_key").at(0),
      48);
}

TEST_F(Measuring, CompareReportsNoRateOfNothing) {
  EXPECT_THAT(out("hashcut compare --format json --plot p.svg a a"), Not(HasSubstr("\"measured_fpr\":0")));
  EXPECT_THAT(err, HasSubstr("no rate can be measured"));
  EXPECT_THAT(folder.read("p.svg"), AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
  EXPECT_THAT(out("hashcut compare --format json --layout fuse,blocked --plot p.svg a /dev/null"),
              Not(HasSubstr("\"precision\":1")));
  EXPECT_THAT(folder.read("p.svg"), AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
}

TEST_F(Measuring, CompareRefusesBadSettings) {
  EXPECT_THAT(refusal(2, "hashcut compare --layout fuse,cuckoo a b"), HasSubstr("blocked, classic or fuse"));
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

TEST_F(Measuring, BenchTimesNothingTwice) {
  const std::string report =
      out("hashcut bench -m 16M,16M --strategy auto,bitmap,hash,sort --runs 2 --format json -- once b >report; "
          "hashcut count -j strategy,strategy_used report");
  EXPECT_EQ(report, "2\thash\thash\n2\tsort\tsort\n");
  EXPECT_THAT(err, AllOf(HasSubstr("bitmap cannot serve this job"), HasSubstr("auto chose hash")));
  EXPECT_THAT(out("hashcut bench -m 16M --strategy bitmap --runs 1 -- once b"), HasSubstr("bitmap: hash"));
  EXPECT_THAT(err, HasSubstr("bitmap cannot serve this job"));
}

TEST_F(Measuring, BenchMeasuresACommandBesideTheJob) {
  const std::string report = out(R"(mkdir t; hashcut bench -m 16M,32M --runs 2 -T t --format json --plot p.svg \
      --against 'sleep 0.2; touch "$TMPDIR/x"; comm -12 <(sort -u a) <(sort -u b) | tac | head -c -1' -- intersect a b)");
  EXPECT_THAT(column(report, "results"), AllOf(SizeIs(6), Each(10000)));
  EXPECT_THAT(column(report, "peak_memory_bytes"), Each(Gt(0)));
  EXPECT_GT(column(report, "seconds").back(), 0.2);
  EXPECT_THAT(report, HasSubstr("\"strategy\":\"against\""));
  EXPECT_EQ(out("ls t"), "x\n");
  EXPECT_THAT(folder.read("p.svg"), HasSubstr("sleep 0.2"));
}

TEST_F(Measuring, BenchFailsWithACommandThatIsWrong) {
  const auto against = [](const std::string& command) {
    return "hashcut bench -m 16M --runs 1 --against '" + command + "' -- distinct b";
  };
  EXPECT_THAT(refusal(1, against("cat b; tail -1 b")), AllOf(HasSubstr("differ"), HasSubstr("40,001")));
  EXPECT_THAT(refusal(1, against("sed s/1/2/ b")), HasSubstr("differ"));
  EXPECT_THAT(refusal(1, against("printf \"no\\033\" >&2; exit 7")), HasSubstr("status 7: no\\x1b"));
  EXPECT_THAT(refusal(2, "hashcut bench --against true"), HasSubstr("needs a job"));
  EXPECT_THAT(out("hashcut bench -m 16M --runs 1 --against 'cat b' -- intersect --approx a b"), HasSubstr("against"));
  EXPECT_THAT(err, HasSubstr("not checked"));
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
  const std::string report =
      out("mkdir t; hashcut bench --scale 1e-4,2e-4 -m 16M --runs 1 -T t --format json --plot p.svg && rmdir t");
  EXPECT_THAT(column(report, "records"),
              ElementsAre(5000, 5000, 5000, 10000, 3000, 3000, 10000, 10000, 10000, 20000, 6000, 6000));
  EXPECT_EQ(column(report, "scale").back(), 2e-4);
  EXPECT_THAT(folder.read("p.svg"), AllOf(HasSubstr("grows"), HasSubstr(">20,000<"), Not(HasSubstr("nan"))));
  EXPECT_THAT(column(report, "results"), Each(Gt(0)));
}

TEST_F(Measuring, APlotShowsTheJobAsText) {
  out("hashcut bench -m 16M,32M --runs 1 --plot p.svg -- top --exclude $'<b>&\\e' a");
  EXPECT_THAT(folder.read("p.svg"),
              AllOf(HasSubstr("&#60;b&#62;&#38;\\x1b"), HasSubstr("32 MiB"), Not(HasSubstr("nan"))));
}

}  // namespace
}  // namespace hashcut::test
