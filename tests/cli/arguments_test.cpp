// The syntax of the command line.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/example.h"

namespace hashcut::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::MatchesRegex;

class CommandLine : public Example {
 protected:
  void SetUp() override { out("printf '1 x\\n2 y\\n2 z\\n' >a; printf 'x 2\\ny 3\\n' >b; echo '2 w' >c"); }
};

TEST_F(CommandLine, TakesOptionsInEveryUsualForm) {
  for (std::string words :
       {"-n 1 -f 1 a", "a -n1 -f1", "--limit=1 a --field 1", "-in1 -f -2 a", "-n 5 -n 1 -f 1 -- a"}) {
    EXPECT_EQ(out("hashcut top " + words), "2\t2\n") << words;
  }
}

TEST_F(CommandLine, LeavesOddFileNamesAlone) {
  EXPECT_EQ(out("echo p >'[a,b]'; echo q >./--ip; echo r >./--; hashcut distinct '[a,b]' -- --ip --"), "p\nq\nr\n");
}

TEST_F(CommandLine, AnEmptyValueDoesNotSwallowTheFile) { EXPECT_EQ(out("hashcut distinct --match= c"), "2 w\n"); }

TEST_F(CommandLine, ReadsSizes) {
  for (std::string size : {"1536M", "1536mb", "1.5G", "1.5GiB", "'1.5 gb'", "1572864k", "1610612736"}) {
    EXPECT_THAT(out("hashcut top a -o /dev/null --stats-json - -m " + size), HasSubstr("\"memory_bytes\":1610612736,"));
  }
  for (std::string size : {"lots", "G", "-1G", "1.2.3G", "1Gx", "1e3M", "99999999T", "''"}) {
    EXPECT_THAT(refusal(2, "hashcut top a -m " + size), HasSubstr("--memory must be a size"));
  }
}

TEST_F(CommandLine, ReadsWholeNumbersWithoutRounding) {
  EXPECT_EQ(out("hashcut gen ints -n 1.5e1 | wc -l"), "15\n");
  EXPECT_EQ(out("hashcut gen ints -n 1 --first-key 9.007199254740993e15"), "9007199254740993\n");
  for (std::string number : {"1.5", "1.25e1", "-1", "1e", "e3", ".e1", "1e20", "1e999999999", "18446744073709551616"}) {
    EXPECT_THAT(refusal(2, "hashcut top a -n " + number), HasSubstr("--limit must be a whole number"));
  }
}

TEST_F(CommandLine, ARateMayBeAPercentage) {
  EXPECT_THAT(out("hashcut bloom build --fpr 0.7% -o f a && hashcut bloom info --format json f"),
              HasSubstr("\"fpr\":0.007,"));
}

TEST_F(CommandLine, SharesSelectorsAndMatchesAmongOperands) {
  EXPECT_EQ(out("hashcut intersect -f 1 a c"), "2\n");
  EXPECT_EQ(out("hashcut intersect -f 1 -e '\\d' a b"), "2\n");
  EXPECT_EQ(out("hashcut subtract -f 1 -f 2 --match . --match y a b"), "1\n2\n");
  EXPECT_EQ(out("hashcut distinct -c 'x\\,y'", "\"x,y\",z\n1,2\n"), "1\n");
  EXPECT_THAT(refusal(2, "hashcut intersect -f 1 -f 2 a b c"), HasSubstr("3 operands"));
  EXPECT_THAT(refusal(2, "hashcut top -f 1 -f 2 a"), HasSubstr("-f 1,2"));
  EXPECT_THAT(refusal(2, "hashcut top --match x --match y a"), AllOf(HasSubstr("either"), HasSubstr("both")));
}

TEST_F(CommandLine, GroupsFilesIntoOperands) {
  EXPECT_EQ(out("hashcut intersect -f 1 a b --with c --total b"), "3\n");
  EXPECT_EQ(out("hashcut intersect -f 1 a b --with c b --with a"), "2\n");
  EXPECT_EQ(out("hashcut subtract -f 1 --minus=b c <a"), "1\n");
}

TEST_F(CommandLine, NamesEachMistake) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"", "Commands:"},
      {"intresect a b", "did you mean intersect?"},
      {"''", "no command"},
      {"--ip top", "command comes before"},
      {"bloom", "build, add"},
      {"top --mem 1G", "did you mean --memory?"},
      {"top -X", "no option -X"},
      {"once --slice 1/2", "it goes with count"},
      {"top a -n", "-n needs a value"},
      {"top --ip=no a", "takes no value"},
      {"top --ip --int a", "not both"},
      {"top -t 0 a", "--threads"},
      {"top -d ab -f 1 a", "one ASCII character"},
      {"top --where 9 a", "PART OP VALUE"},
      {"top --mask 33 a", "0 to 32"},
      {"top --format xml a", "plain, json, csv or table"},
      {"top -o '' a", "a path"},
      {"count --slice 3/2 a", "1 to 2"},
      {"distinct --order count a", "input, key or any"},
      {"at-most a", "whole number"},
      {"at-most", "N is missing"},
      {"intersect a", "two operands"},
      {"intersect --fpr 0.1 a b", "needs --approx"},
      {"intersect --approx --fpr nan a b", "between 0 and 1"},
      {"bloom build -o - a", "a path"},
      {"bench top --ip a", "-- before the job"},
      {"subtract a b c", "--minus"},
      {"filter a", "--not-in"},
      {"split -n 2 -o a -o b c", "only once"},
      {"split -n 2 a", "--output DIR is missing"},
      {"bloom query", "filter file is missing"},
      {"bloom add f -o g a", "--print-new"},
      {"bloom build --counting --layout blocked -o f a", "never blocked"},
      {"gen logs -n 1", "log, ips"},
      {"top $'--\\e[2J'", "--\\x1b[2J"},
  };
  for (const auto& [words, advice] : mistakes) EXPECT_THAT(refusal(2, "hashcut " + words), HasSubstr(advice)) << words;
}

TEST_F(CommandLine, PrintsTotals) {
  EXPECT_EQ(out("hashcut distinct --total --format json a"), "{\"total\":3}\n");
  EXPECT_EQ(out("hashcut distinct --total a -o n.gz; gzip -dc n.gz"), "3\n");
  EXPECT_EQ(out("hashcut distinct c -o -"), "2 w\n");
}

TEST_F(CommandLine, ReportsStatisticsAndNotesAside) {
  EXPECT_EQ(out("hashcut distinct -f 2 --stats --stats-json s", "a b\nc\n"), "b\n");
  EXPECT_THAT(err, AllOf(MatchesRegex("(hashcut: [^\n]*\n)+"), HasSubstr(":2"), HasSubstr("2 (1 skipped")));
  EXPECT_THAT(folder.read("s"), HasSubstr("{\"records\":2,\"skipped\":1,\"results\":1,"));
}

TEST_F(CommandLine, AWrongStatisticsPathStopsTheJobBeforeItStarts) {
  EXPECT_THAT(refusal(1, "hashcut distinct a --stats-json nowhere/s"), HasSubstr("nowhere"));
}

TEST_F(CommandLine, AClosedOutputIsAnErrorAndAClosedPipeIsNot) {
  EXPECT_THAT(refusal(1, "hashcut distinct a >&-"), HasSubstr("standard output"));
  EXPECT_EQ(out("hashcut gen ints -n 1e12 --skew sequential | head -n 1"), "0\n");
  EXPECT_EQ(err, "");
}

TEST_F(CommandLine, ASignalRemovesTheUnfinishedPartsOfSplit) {
  out("mkdir target");
  for (int signal : {SIGINT, SIGTERM, SIGHUP}) {
    Process split(folder, {"hashcut", "split", "-m", "16M", "-n", "50", "-o", "target/parts"});
    for (int i = 0; i < 1000 && names_in(folder.path("target")).empty(); ++i)
      split.feed(std::string(50000, 'x') + '\n');
    ASSERT_THAT(names_in(folder.path("target")), testing::SizeIs(1));
    split.feed(std::string(500000, 'y') + '\n');
    kill(split.id(), signal);
    while (split.feed("z\n")) continue;
    EXPECT_EQ(split.finish().status, 128 + signal);
    EXPECT_THAT(names_in(folder.path("target")), testing::IsEmpty());
  }
}

TEST_F(CommandLine, GeneratesEveryKindInEverySkew) {
  EXPECT_EQ(out("for kind in log ips ipv6 ints ids queries urls; do for skew in flat zipf sequential shuffled; do "
                "hashcut gen $kind -n 2 --skew $skew; done; done | wc -l"),
            "56\n");
}

TEST_F(CommandLine, NamesItsVersionAndVectorTarget) {
  EXPECT_THAT(out("hashcut --version"), MatchesRegex("hashcut [0-9]+\\.[0-9]+\\.[0-9]+ \\(.+\\)\n"));
}

}  // namespace
}  // namespace hashcut::test
