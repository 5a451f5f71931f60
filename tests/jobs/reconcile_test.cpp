// diff, the rows of a key, several lists, lookups and domains; and that they keep the guarantees.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <hashcut/jobs/diff.h>

#include <optional>

#include "tests/support/example.h"
#include "tests/support/fault_loop.h"
#include "tests/support/resident.h"
#include "tests/support/trial.h"

namespace hashcut::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Diff : public Example {
 protected:
  std::string diff_of(const std::string& before, const std::string& after, const std::string& options) {
    folder.write("a", before);
    folder.write("b", after);
    const std::string printed = out("hashcut diff a b " + options);
    EXPECT_EQ(out("hashcut diff <(gzip <a) <(cat b) " + options), printed);
    return out("hashcut diff a b " + options);
  }
};

TEST_F(Diff, ComparesTablesByTheirNamedValues) {
  const std::string table = "id,a,b\n1,\"x,y\",\"say \"\"s\"\"\"\n2,p;q,\n3,\"two\nlines\",z\n";
  for (const char* same : {"B;id;A\r\n\"say \"\"s\"\"\";1;x,y\r\n;2;\"p;q\"\r\nz;\"3\";\"two\r\nlines\"\r\n",
                           "An export\nid\ta\tb\n1\tx,y\tsay \"s\"\n2\tp;q\n3\t\"two\nlines\"\tz"}) {
    EXPECT_EQ(diff_of(table, same, "-c id"), "") << same;
    EXPECT_EQ(diff_of(same, table, "-c id"), "") << same;
    EXPECT_EQ(err, "");
  }
  EXPECT_EQ(diff_of("id,a,b\n1,\"x,y\",z\n2,,q\n", "id,a,b\n1,x,\"y,z\"\n2,q,\n", "-c id --total"),
            "0\tremoved\n0\tadded\n2\tchanged\n0\tsame\n");
  EXPECT_EQ(diff_of("id,a\n1,x,more\n", "a,id\nx,1,other\n", "-c id"), "<\t1,x,more\n>\tx,1,other\n");
  EXPECT_EQ(diff_of("1,x\n2,y\n", "1;x\n2;z\n", "-f 1 -d , -d ';'"), "<\t2,y\n>\t2;z\n");
}

TEST_F(Diff, LeavesOutLoneAndIgnoredColumns) {
  EXPECT_EQ(diff_of("id,old,v,seen\n1,x,a,mon\n", "id,v,New,seen\n1,a,y,tue\n", "-c id --ignore SEEN"), "");
  EXPECT_THAT(err, AllOf(HasSubstr("only a has the column \"old\""), HasSubstr("only b has the column \"New\"")));
  EXPECT_EQ(out("hashcut diff -c id --ignore -1 a b"), "");
  EXPECT_THAT(refusal(1, "hashcut diff -c id --ignore sen a b"), HasSubstr("did you mean \"seen\""));
  EXPECT_THAT(refusal(2, "hashcut diff --ignore 2 a b"), HasSubstr("whole record"));
  EXPECT_EQ(diff_of("1 x 10:00\n2 y 10:00\n", "1  x 11:00\n2 z 11:00\n", "-f 1 --ignore -1"),
            "<\t2 y 10:00\n>\t2 z 11:00\n");
}

TEST_F(Diff, ComparesJsonByItsValues) {
  const std::string record = R"({"id":1,"n":1.50,"o":{"x":[1,{"p":null,"q":"\u00e9\/\ud83d\ude00"}],"t":1}})";
  EXPECT_EQ(diff_of(record, R"([{"o": {"t": 1, "x": [1, {"q": "é/😀", "\u0070": null}]},
                                 "n": 1.5, "id": 1}])",
                    "-j id"),
            "");
  for (const char* other : {R"("v":"1")", R"("v":[1])", R"("w":1)", R"("v":10)", R"("v":1,"x":null)"}) {
    EXPECT_THAT(diff_of(R"({"id":1,"v":1})", fmt::format(R"({{"id":1,{}}})", other), "-j id"), HasSubstr(">\t"));
  }
  EXPECT_THAT(diff_of(R"({"id":1,"v":["a\",\"b"]})", R"({"id":1,"v":["a","b"]})", "-j id"), HasSubstr(">\t"));
  EXPECT_EQ(diff_of(R"({"id":1,"o":{"t":1,"u":2}})", R"({"id":1,"o":{"u":2}})", "-j id --ignore o.t,o.z"), "");
  EXPECT_EQ(err, "hashcut: no record has \"o.z\" to ignore\n");
  EXPECT_EQ(diff_of("id,u.name,n\n1,\"a,b\",\n2,c,7\n", R"({"id":1,"u":{"name":"a,b"},"n":null,"x":0}{"id":2,"n":7})",
                    "-c id -j id"),
            "<\t2,c,7\n>\t{\"id\":2,\"n\":7}\n");
  EXPECT_THAT(err, HasSubstr("only b has the member \"x\""));
}

TEST_F(Diff, PrintsALineOfJsonForEachKey) {
  EXPECT_EQ(diff_of("k,v\n,x\n9,a\n10,b\n10,b\n10,c\n", "k,v\n10,b\n10,\"d\"\n11,\xff\n", "-c k --int --format json"),
            R"({"change":"removed","key":"","old":[",x"],"new":[]}
{"change":"removed","key":"9","old":["9,a"],"new":[]}
{"change":"changed","key":"10","old":["10,b","10,c"],"new":["10,\"d\""]}
{"change":"added","key":"11","old":[],"new":["11,�"]}
)");
  EXPECT_EQ(out("hashcut diff -c k --total --format json a b"),
            "{\"removed\":2,\"added\":1,\"changed\":1,\"same\":0}\n");
}

TEST_F(Diff, GivesTheLibraryRecordsAndCounts) {
  DiffOptions options;
  options.before = {{folder.write("a", "1 a\n2 b\n3 c\n")}, {Selector::Kind::fields, {"1"}}};
  options.after = {{folder.write("b", "3 c\n2 x\n")}, options.before.selector};
  std::vector<std::string> results;
  const DiffStatistics counts =
      diff(options, Output::to_callback([&](const Result& result) { results.emplace_back(result.text); }));
  EXPECT_THAT(results, testing::ElementsAre("-\t1 a\n", "<\t2 b\n", ">\t2 x\n"));
  EXPECT_THAT((std::array{counts.removed, counts.added, counts.changed, counts.same, counts.results}),
              testing::ElementsAre(1, 0, 1, 1, 2));
}

using Reconciling = Example;

TEST_F(Reconciling, TheExitStatusTellsOfResults) {
  out("echo a >a; echo b >b; seq 100000 >many");
  for (const char* job :
       {"diff a a", "diff --total a a", "subtract a a", "intersect a b", "at-least 2 a", "filter --in a b"}) {
    EXPECT_EQ(out(fmt::format("hashcut {} --exit-code >/dev/null; echo $?", job)), "0\n") << job;
  }
  for (const char* job : {"diff a b", "subtract a b --total", "intersect a a", "at-least 1 a", "filter --in a a"}) {
    EXPECT_EQ(out(fmt::format("hashcut {} --exit-code -o out; echo $?; test -s out && rm out", job)), "3\n") << job;
  }
  EXPECT_EQ(out("hashcut diff --exit-code many a | true; echo ${PIPESTATUS[0]}"), "3\n");
  refusal(1, "hashcut diff --exit-code a missing");
}

TEST_F(Reconciling, OptionsThatCannotApplyAreRefused) {
  EXPECT_THAT(refusal(2, "hashcut distinct --keep last /dev/null"), HasSubstr("--rows"));
  EXPECT_THAT(refusal(2, "hashcut filter /dev/null"), HasSubstr("--in"));
  EXPECT_THAT(refusal(2, "hashcut filter --not-in /dev/null --show-match /dev/null"), HasSubstr("--in"));
  EXPECT_THAT(refusal(2, "hashcut count --domain --ip /dev/null"), HasSubstr("--domain"));
  EXPECT_THAT(refusal(2, "hashcut at-least 0 /dev/null"), HasSubstr("N in at-least"));
}

TEST_F(Reconciling, FilterNeedsNoList) {
  EXPECT_EQ(out("hashcut filter --where v=x", "id,v\n1,x\n2,y\n"), "id,v\n1,x\n");
  EXPECT_EQ(out("hashcut filter --match a --exclude b", "a\nab\nc\n"), "a\n");
}

TEST_F(Reconciling, ListsAreMixedAndTheBestEntryIsShown) {
  out(R"(printf '10.0.0.0/8,wide\n10.1.0.0/16,first\n10.1.1.1,one\n2001:db8::/32,six\n' >feed
         printf '10.1.0.0,10.1.255.255,second\n10.1.2.0,10.1.2.9,few\n' >columns; echo 10.1.2.0/31 >allowed
         printf '%s x\n' 10.9.9.9 10.1.9.9 10.1.1.1 10.1.2.1 10.1.2.2 11.0.0.1 2001:db8::1 none >log
         seq -f '172.16.0.1,%.0f' 60000 >long)");
  const std::string wanted =
      "10.0.0.0/8,wide\t10.9.9.9 x\n10.1.0.0/16,first\t10.1.9.9 x\n10.1.1.1,one\t10.1.1.1 x\n"
      "10.1.2.0,10.1.2.9,few\t10.1.2.2 x\n2001:db8::/32,six\t2001:db8::1 x\n";
  const std::string job = "hashcut filter --ip --show-match --not-in allowed --in <(cat feed) --in columns ";
  EXPECT_EQ(out(job + "log"), wanted);
  EXPECT_EQ(out(job + "--in long -m 16M <(cat log)"), wanted);
  EXPECT_EQ(out("hashcut filter --ip --not-in feed --not-in allowed log"), "11.0.0.1 x\nnone x\n");
}

TEST_F(Reconciling, ALookupJoinsTheHeadersToo) {
  out(R"(printf 'owner,id\r\n"ann\nlee",7\r\nbob,7\r\n' >owners; printf 'id,v\n8,y\n7,x\n' >table; seq 100 200000 >long)");
  const std::string wanted = "owner,id\tid,v\n\"ann\nlee\",7\t7,x\n";
  EXPECT_EQ(out("hashcut filter -c id --in owners --show-match table"), wanted);
  EXPECT_EQ(out("hashcut filter -c id --in long --in owners --show-match table -m 16M"), wanted);
}

TEST_F(Reconciling, ADomainIsTheHostOfANameUrlOrMailAddress) {
  for (const char* text : {"A.Example.", "a.example:80", "https://u:p@A.example:8443/p?q=b@c.example#x", "//a.example",
                           "a.example/?to=http://b.example", "Ann <ann@a.example>", "mailto:ann@a.example",
                           " \"http://a.example\\@b.example\" ", ".a.example"}) {
    EXPECT_EQ(out("hashcut distinct --domain", text), "a.example\n") << text;
  }
  EXPECT_EQ(out("hashcut distinct --domain", "http://[2001:DB8::1]:80/\n-\n/path\ntwo words\n"), "2001:db8::1\n");
  EXPECT_THAT(err, HasSubstr("skipped 3 records"));
  EXPECT_EQ(out("echo a.example | hashcut bloom build --domain -o f; hashcut bloom query f", "ann@A.example\n"),
            "ann@A.example\n");
}

TEST_F(Reconciling, AListedDomainCoversThoseUnderIt) {
  out(R"(printf '# feed\n! title\n0.0.0.0 x.example Ads.example # two\n*.b.ads.example\n.c.example.\n' >list
         printf 'GET %s\n' ads.example a.b.ads.example notads.example http://d.c.example/ example ok.x.example >log
         seq -f 'n%.0f.test' 100000 >long; echo ok.x.example >allowed)");
  const std::string wanted =
      "0.0.0.0 x.example Ads.example # two\tGET ads.example\n*.b.ads.example\tGET a.b.ads.example\n"
      ".c.example.\tGET http://d.c.example/\n";
  const std::string job = "hashcut filter -f 2 --domain log ";
  EXPECT_EQ(out(job + "--in list --not-in allowed --show-match"), wanted);
  EXPECT_EQ(out(job + "--in list --in long --not-in allowed --not-in long --show-match -m 16M"), wanted);
  EXPECT_EQ(out(job + "--not-in list --not-in long -m 16M"), "GET notads.example\nGET example\n");
  EXPECT_THAT(refusal(1, "echo bad.example,malware >feed;" + job + "--not-in feed"), HasSubstr("feed:1"));
}

// The peak resident size and the temporary space, on input that is hard for each of them.
class ReconcilingBudget : public Example {
 protected:
  void SetUp() override {
    if (!peak_is_the_programs_own()) GTEST_SKIP();
  }

  // `command` may end in a pipeline. Returns the peak of temporary space under the least budget.
  uint64_t expect_within(const std::string& command, const std::string& expected) {
    const std::pair<int, int> settings[] = {{16, 2}, {40, 64}, {24, 3}, {128, 8}};
    for (size_t index = effort(1, std::size(settings)); index-- > 0;) {
      const auto [mebibytes, threads] = settings[index];
      const std::string script = fmt::format(
          "job() {{ command time -q -f %M -o peak hashcut \"$@\" -m {}M -t {} --stats-json stats; }}; job {}",
          mebibytes, threads, command);
      EXPECT_EQ(out(script), expected) << script;
      EXPECT_LE(std::stoi(folder.read("peak")), mebibytes * 1024) << script;
    }
    return std::stoull(out(R"(grep -o '"peak_temp_bytes":[0-9]*' stats | cut -d: -f2)"));
  }
};

TEST_F(ReconcilingBudget, OneKeyHasMoreRecordsThanFit) {
  out("seq -f 'key a rather long note %.0f' 400000 >a; tail -n +3 a >b; head -n 400000 < <(yes 'key again') >>b");
  expect_within("diff -f 1 a <(cat b) | cut -c1 | uniq -c | xargs", "2 < 400000 >\n");
  expect_within("diff -f 1 --format json b a | wc -l", "1\n");
  expect_within("at-least 2 -f 1 --rows --keep all --order key a | cmp - a", "");
  expect_within("filter -f 1 --list-key 1 --in a --show-match b | cut -f1 | uniq", "key a rather long note 1\n");
}

TEST_F(ReconcilingBudget, AllKeysDiffer) {
  out("seq -f 'n%.0f.example' 300000 >a; sed 's/^/www./' a >b");
  expect_within("diff a b | wc -l", "600000\n");
  expect_within("filter --domain --in a --not-in <(tail -n +2 a) --show-match <(cat b)",
                "n1.example\twww.n1.example\n");
  expect_within("at-least 2 --rows --keep all a b a | wc -l", "600000\n");
  expect_within("distinct --rows --keep last <(cat a b a) | cmp - <(cat b a)", "");
}

TEST_F(ReconcilingBudget, RecordsAtTheLengthLimit) {
  std::string before, after;
  for (int key = 10; key < 22; ++key) {
    before += fmt::format("{} {}\n", key, std::string(mebibyte - 3, 'x'));
    after += fmt::format("{} {}\n", key, std::string(mebibyte - 3, key % 2 == 0 ? 'x' : 'y'));
  }
  folder.write("a", before);
  folder.write("b", after);
  expect_within("diff -f 1 a b | wc -l", "12\n");
  expect_within("diff --format json a b | wc -l", "12\n");
  expect_within("filter --in a --show-match b | wc -l", "6\n");
  expect_within("distinct --rows --keep last <(cat a b) | wc -l", "18\n");
}

TEST_F(ReconcilingBudget, TemporarySpaceFollowsTheDistinctKeys) {
  out("seq -f '%.0f and the rest of a record' 1000 >few; for _ in {1..10}; do cat few few >more; mv more few; done");
  EXPECT_EQ(expect_within("distinct --rows -f 1 <(cat few) | wc -l", "1000\n"), 0);
  EXPECT_LT(expect_within("distinct --rows --keep last -f 1 <(cat few) | wc -l", "1000\n"), 6 * mebibyte);
  EXPECT_LT(expect_within("filter -f 1 --in <(seq 1000 100000) few | wc -l", "1024\n"), 2 * mebibyte);
}

TEST_F(ReconcilingBudget, DiffTakesMorePassesUnderALimit) {
  out("seq -f '%.0f and the rest of a record' 300000 >a; { echo ' '; sed '7d; 9s/rest/end/' a; } >b");
  EXPECT_LE(expect_within("diff -f 1 --temp-limit 6M a b | cut -c1-3 | xargs", "+ - 7 < 9 > 9\n"), 6 * mebibyte);
}

// The parameter says whether the input is beyond the budget. A small job has every one of its calls failed.
class ReconcilingFaults : public testing::TestWithParam<bool> {
 protected:
  void check(Command command, bool piped, const std::function<void(Job&)>& adjust) {
    Random random(1);
    Recipe recipe{.shape = Shape::wide, .draw = {.records = GetParam() ? 50'000U : 500U}};
    recipe.draw.distinct = 2 * recipe.draw.records;
    recipe.job.resources.memory = least_memory;
    choose_command(command, recipe, random);
    recipe.job.order = Order::natural;
    adjust(recipe.job);
    const Trial trial(recipe, random);
    const Scratch target;
    target.write("out", "the old result\n");
    const auto task = [&] {
      Job job = trial.job;
      std::optional<Pipes> pipes;
      if (piped) pipes.emplace(job);
      const Statistics statistics = run_job(job, Output::to_file(target.path("out")));
      EXPECT_TRUE(!GetParam() || statistics.peak_temp_bytes > 0);
    };
    const uint64_t places = GetParam() ? effort(1, 40) : 1000;
    const FaultReport report = run_fault_loop(task, target.path(), trial.job.resources.temp_dir, places);
    EXPECT_THAT(report.breaches, testing::IsEmpty()) << command_line_of(trial.job);
    EXPECT_GT(report.faults, 5);
    EXPECT_EQ(trial.mistake_in(target.read("out")), "");
  }

  static std::function<void(Job&)> keeping(KeptRows keep) {
    return [keep](Job& job) { std::tie(job.rows, job.keep) = std::pair(true, keep); };
  }
};

TEST_P(ReconcilingFaults, Diff) {
  check(Command::diff, !GetParam(), [](Job& /*job*/) {});
}
TEST_P(ReconcilingFaults, ShowMatch) {
  check(Command::filter_in, false, [](Job& job) { job.show_match = true; });
}
TEST_P(ReconcilingFaults, LastRowsOfAPipe) { check(Command::distinct, true, keeping(KeptRows::last)); }
TEST_P(ReconcilingFaults, AllRepeatedRows) { check(Command::at_least, false, keeping(KeptRows::all)); }

INSTANTIATE_TEST_SUITE_P(Spills, ReconcilingFaults, testing::Bool());

}  // namespace
}  // namespace hashcut::test
