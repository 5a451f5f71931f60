// The peak resident size, measured from outside the process, stays within --memory.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/example.h"
#include "tests/support/trial.h"

namespace hashcut::test {
namespace {

class Budget : public Example {
 protected:
  void SetUp() override {
    if (sanitized) GTEST_SKIP() << "a sanitizer's own memory is resident too";
  }

  void TearDown() override { RecordProperty("runs", runs); }

  // Runs `hashcut COMMAND` under each of some budgets and thread counts. `COMMAND` may end in a pipeline.
  void expect_within(const std::string& command, const std::string& expected, int least_mebibytes = 16) {
    const std::pair<int, int> settings[] = {{0, 64}, {24, 2}, {48, 64}, {0, 1}, {3, 2}, {8, 4}, {112, 8}};
    for (size_t index = 0; index < effort(3, std::size(settings)); ++index) {
      expect_run_within(command, expected, least_mebibytes + settings[index].first, settings[index].second);
    }
  }

  void expect_run_within(const std::string& command, const std::string& expected, int mebibytes, int threads) {
    const std::string script =
        fmt::format("job() {{ command time -q -f %M -o peak hashcut \"$@\" -m {}M -t {}; }}; rm -rf parts; job {}",
                    mebibytes, threads, command);
    EXPECT_THAT(out(script).substr(0, 1000), testing::ContainsRegex(expected)) << script;
    EXPECT_LE(std::stoi(folder.read("peak")), mebibytes * 1024) << script;
    ++runs;
  }

  void expect_every_command_within(const std::string& input, int records, int keys, int once) {
    const auto number = [](int value) { return fmt::format("^{}\n$", value); };
    expect_within("top -n 100000000 " + input + " | wc -l", number(keys));
    expect_within("once --order key " + input + " | wc -l", number(once));
    expect_within("distinct --rows " + input + " | wc -l", number(keys));
    expect_within("intersect in " + input + " | wc -l", number(keys));
    expect_within("intersect --approx in " + input + " | wc -l", number(keys));
    expect_within("filter --in in " + input + " | wc -l", number(records));
    expect_within("split -n 300 -o parts " + input + " && cat parts/* | wc -l", number(records));
    expect_within("bloom build -o filter " + input, "^$");
    expect_within("bloom query filter " + input + " | wc -l", number(records));
  }

  int runs = 0;
};

TEST_F(Budget, AllKeysEqual) {
  out("head -n 4000000 < <(yes 'the same key') >in");
  expect_every_command_within("in", 4'000'000, 1, 0);
}

TEST_F(Budget, AllKeysDistinctFromAPipe) {
  out("seq 1000000 >in");
  expect_every_command_within("<(cat in)", 1'000'000, 1'000'000, 1'000'000);
}

TEST_F(Budget, AllIntegersInOneRange) {
  out("{ seq 1500000; seq 500000; } >in");
  expect_every_command_within("--int in", 2'000'000, 1'500'000, 1'000'000);
}

TEST_F(Budget, OneIntegerInEachRange) {
  out("seq -2147483648 65536 4294967295 >in");
  expect_every_command_within("--int in", 98304, 98304, 98304);
}

TEST_F(Budget, RecordsAtTheLengthLimit) {
  std::string records;
  for (int index = 10; index < 50; ++index)
    records += std::string(mebibyte - 2, 'x') + fmt::format("{}\nshort\n", index);
  folder.write("in", records);
  expect_every_command_within("in", 80, 41, 40);
  expect_within("distinct -i --order key <(gzip -1 <in) | wc -l", "^41\n");
  expect_within("count --format json in | wc -l", "^41\n");
}

TEST_F(Budget, RecordsOfOneByteOrNone) {
  out("head -n 8000000 < <(yes $'a\\nb') >in; head -c 16000000 /dev/zero | tr '\\0' '\\n' >empty");
  expect_within("count in", "^4000000\ta\n4000000\tb\n$");
  expect_within("count --raw empty", "^16000000\t\n$");
  expect_within("filter --not-in /dev/null in | wc -l", "^8000000\n");
}

TEST_F(Budget, KeysThatGrowWhenTheyAreMade) {
  folder.write("controls", std::string(mebibyte - 1, '\x01') + "\xff\n");
  expect_within("distinct --format json controls | wc -l", "^1\n");
  out("head -n 2000000 < <(yes ::1) >in");
  expect_within("count --ip in", "^2000000\t::1\n");
  expect_within("count -f 1,1,1,1,1,1,1,1,1,1,1,1 in | wc -l", "^1\n");
}

TEST_F(Budget, ASmallArchiveOfOneEndlessLine) {
  for (const std::string codec : {"gzip -1", "zstd -1", "xz -0", "bzip2 -1"}) {
    out("head -c 9M /dev/zero | tr '\\0' x | " + codec + " >one; for i in $(seq 100); do cat one; done >endless");
    expect_within("distinct endless", "^status 1: hashcut: .*endless.*--memory");
  }
  out("{ echo k; echo '\"open'; seq 3000000; } >unclosed");
  expect_within("distinct -c k unclosed", "^status 1: hashcut: .*unclosed");
}

TEST_F(Budget, Archives) {
  out("seq 1000000 >in; split -n l/500 --filter 'gzip -1 >$FILE.gz' in part-; tar czf in.tgz part-*; zip -q1 in.zip "
      "in");
  for (const std::string input : {"in.tgz", "in.zip", "<(cat in.zip)"}) {
    expect_within("distinct --rows " + input + " | wc -l", "^1000000\n");
  }
  out("for i in 1 2 3 4 5 6; do lz4 -q in $i.lz4; done");
  expect_within("distinct --total *.lz4", "^1000000\n", 48);
}

TEST_F(Budget, DeeplyNestedJson) {
  const std::string nest = std::string(500'000, '[') + std::string(500'000, ']');
  folder.write("deep",
               "{\"k\":1}\n{\"deep\":" + nest + ",\"k\":1}\n{\"k\":" + nest + "}\n" + std::string(1'000'000, '['));
  expect_within("distinct -j k deep deep deep deep", "^1\n$", 48);
}

TEST_F(Budget, ARegularExpressionWithManyStates) {
  Random random(1);
  std::string lines;
  for (int index = 0; index < 5000; ++index) lines += random.text({"a", "b"}, 200) + '\n';
  folder.write("in", lines);
  expect_within("distinct -e 'a[ab]{20}c' --match 'a[ab]{18}$' --exclude 'b[ab]{19}c' in", "^$", 32);
}

TEST_F(Budget, ALargeRegularExpressionIsRefusedWithABudgetThatWorks) {
  out("seq 7 7 700000 >in");
  const std::string words = out("seq 100003 77 177000 | tr '\\n' '|'") + '7';
  for (const std::string& pattern : {std::string(R"((\pL{1,200}|7))"), std::string(R"([\pL\d]{1,20})"), words}) {
    const Outcome refused = run_hashcut(folder, {"distinct", "-m", "16M", "-e", pattern, "in"});
    ASSERT_THAT(refused.err, testing::ContainsRegex("regular expression.*--memory [0-9]+M"));
    EXPECT_LE(refused.peak_bytes, least_memory);
    expect_within("distinct --total -e '" + pattern + "' in", "^[1-9][0-9]*\n$",
                  std::stoi(refused.err.substr(refused.err.rfind("--memory ") + 9)));
  }
}

TEST_F(Budget, ARegularExpressionOfManyClasses) {
  expect_within(R"sh(distinct -e "$(printf '\\pL%.0s' {1..1000})" /dev/null)sh", "^status 1: .*--memory");
}

TEST_F(Budget, ALongRecordOfStrayBytes) {
  out(R"(seq 1000000 >in; for i in 1 2; do head -c 1000000 /dev/zero | tr '\0' '\377'; echo; done >>in)");
  expect_within("distinct --total -i -e '(.+)' in", "^1000001\n$");
}

TEST_F(Budget, ManyFiles) {
  out("mkdir logs; seq 5000 | split -l 1 -a 5 - logs/a-long-name-such-as-log-shippers-give-to-each-minute-of-a-log-");
  expect_within("distinct --total logs", "^5000\n");
}

TEST_F(Budget, ManyOperandsOfManyFiles) {
  out("mkdir logs; seq 4500 | split -l 1 -a 5 - logs/a-long-name-such-as-log-shippers-give-to-each-minute-of-a-log-");
  expect_within("intersect --total $(printf 'logs %.0s' {1..64})", "^status 1: .*lists of input files.*--memory");
}

TEST_F(Budget, AFilterLargerThanTheBudget) {
  out("seq 100000 >in");
  expect_within("bloom build --capacity 50000000 -o filter in", "^$");
  expect_within("bloom query filter <(cat in) | wc -l", "^100000\n");
  expect_within("bloom merge -o merged filter filter", "^$");
  expect_within("bloom info merged", "blocked");
}

TEST_F(Budget, AnErrorNamesABudgetThatWorks) {
  out(R"(seq -f '{"k":%.0f}' 1500000 >in; zstd --long=25 <in >in.zst; xz --lzma2=preset=0,dict=24M <in >in.xz; bzip2 -1k in)");
  for (const std::string input : {"in.zst", "in.xz", "in.bz2", "-j k in.xz", "-e '[0-9]+' in.zst"}) {
    const std::string command = "distinct " + input + " -o out.zst";
    ASSERT_THAT(out("hashcut " + command + " -m 16M"), testing::ContainsRegex("^status 1: .*--memory [0-9]+M"));
    const int mebibytes = std::stoi(err.substr(err.rfind("--memory ") + 9));
    expect_within(command + " && zstd -dc out.zst | wc -l && rm out.zst", "^1500000\n$", mebibytes);
  }
}

// These are about the least budgets whose plans have 64 threads, and the input is enough to fill their pools.
TEST_F(Budget, SixtyFourThreads) {
  out("hashcut gen urls -n 3e6 --skew shuffled -o urls; hashcut gen ids -n 2e7 --skew shuffled -o ids");
  for (const auto& [command, lines, mebibytes] : {std::tuple{"distinct urls", 3'000'000, 544},
                                                  {"count <(cat urls)", 3'000'000, 896},
                                                  {"intersect --rows urls urls", 3'000'000, 544},
                                                  {"once --int --order key ids", 20'000'000, 544}}) {
    expect_run_within(fmt::format("{} --stats-json stats | wc -l", command), fmt::format("^{}\n$", lines), mebibytes,
                      64);
    EXPECT_THAT(folder.read("stats"), testing::HasSubstr(R"("threads":64,)")) << command;
  }
}

TEST_F(Budget, TheBudgetNamedForALargeWindowIsNearItsSize) {
  out("seq 1000 | zstd --long=31 >a.zst; seq 1000 | xz --lzma2=preset=0,dict=200M >a.xz");
  for (const auto& [input, budget] :
       {std::pair{"a.zst", "4G"}, {"a.zst a.xz a.zst", "4G"}, {"<(cat a.zst)", "8G"}, {"a.xz", "512M"}}) {
    const std::string command = fmt::format("hashcut distinct --total {} -m ", input);
    EXPECT_THAT(refusal(1, command + "64M"), testing::HasSubstr(fmt::format("--memory {}", budget)));
    EXPECT_EQ(out(command + budget), "1000\n");
  }
}

class BudgetSweep : public Budget, public testing::WithParamInterface<Format> {};

// Each format meets random commands, key types, codecs, threads and budgets, and the answers are checked too.
TEST_P(BudgetSweep, RandomJobs) {
  for (uint64_t index = 0; index < effort(1, 20); ++index) {
    Random random(1000 * index + static_cast<int>(GetParam()));
    Recipe recipe = random_recipe(300'000, random);
    while (recipe.format != GetParam() || recipe.draw.distinct < 100'000 || recipe.job.resources.memory == gibibyte) {
      recipe = random_recipe(300'000, random);
    }
    recipe.job.resources.threads = random.pick({1, 2, 4, 64});
    const Trial trial(recipe, random);
    const Outcome outcome = run_hashcut(folder, arguments_of(trial.job));
    SCOPED_TRACE(command_line_of(trial.job));
    EXPECT_EQ(trial.mistake_in(outcome.out), "") << outcome.err;
    EXPECT_LE(outcome.peak_bytes, recipe.job.resources.memory);
    ++runs;
    if (HasFailure()) return trial.folder.keep();
  }
}

INSTANTIATE_TEST_SUITE_P(EveryFormat, BudgetSweep, testing::ValuesIn(all_formats));

}  // namespace
}  // namespace hashcut::test
