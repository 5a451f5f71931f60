// Fuse filters, filters in shards, estimates, and sizes that are only worked out.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <hashcut/jobs/bloom.h>
#include <hashcut/jobs/estimate.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/probe/fuse_filter.h"
#include "tests/support/example.h"
#include "tests/support/random.h"
#include "tests/support/resident.h"

namespace hashcut::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<uint64_t> hashes_from(uint64_t first, size_t count) {
  std::vector<uint64_t> hashes(count);
  std::iota(hashes.begin(), hashes.end(), first);
  return hashes;
}

double passed(const FuseFilter& filter, std::span<const uint64_t> hashes) {
  std::vector<uint8_t> answers(hashes.size());
  for (size_t at = 0; at < hashes.size(); at += 256) {
    FuseFilter::contains({&filter, 1}, hashes.subspan(at, std::min<size_t>(256, hashes.size() - at)), &answers[at]);
  }
  return static_cast<double>(std::ranges::count(answers, 1));
}

TEST(FuseFilters, HoldEveryKeyAtAnySizeAndWidth) {
  Random random(1);
  for (size_t keys = 0; keys < effort(300, 5000); ++keys) {
    const std::vector<uint64_t> members = hashes_from(random.next(), keys);
    std::vector<uint64_t> twice = members;
    twice.insert(twice.end(), members.begin(), members.end());
    const FuseFilter filter(twice, 1 + keys % FuseFilter::most_fingerprint_bits);
    ASSERT_EQ(filter.keys(), keys);
    ASSERT_EQ(passed(filter, members), keys);
  }
  EXPECT_EQ(passed(FuseFilter(), hashes_from(0, 1000)), 0);
}

TEST(FuseFilters, HaveTheRateOfTheirFingerprints) {
  const std::vector<uint64_t> strangers = hashes_from(1'000'000, 300'000);
  for (const unsigned bits : {1, 5, 8, 11}) {
    std::vector<uint64_t> members = hashes_from(0, 20'000);
    const double expected = static_cast<double>(strangers.size()) / (1 << bits);
    EXPECT_NEAR(passed(FuseFilter(members, bits), strangers), expected, 4 * std::sqrt(expected)) << bits;
  }
}

TEST(FuseFilters, HaveThePapersSize) {
  std::vector<uint64_t> members = hashes_from(0, 1'000'000);
  EXPECT_NEAR(static_cast<double>(FuseFilter(members, 8).bytes()), 1'075'000, 10'000);
}

class Approximating : public Example {
 protected:
  double statistic(const std::string& name) { return std::stod(out("hashcut distinct -j " + name + " stats")); }

  // A has 100,000 keys that B lacks, and 100,000 that it has.
  void expect_rate_within(int mebibytes, const std::string& arguments, double rate) {
    SCOPED_TRACE(arguments);
    EXPECT_EQ(
        out(fmt::format("command time -q -f %M -o peak hashcut intersect --approx --stats-json stats -m {}M {} >got; "
                        "awk '$1 > 100000' got | wc -l",
                        mebibytes, arguments)),
        "100000\n");
    const double expected = 100'000 * statistic("fpr");
    EXPECT_NEAR(statistic("fpr"), rate, rate / 5);
    EXPECT_NEAR(statistic("results") - 100'000, expected, 4 * std::sqrt(expected) + 0.5);
    EXPECT_TRUE(!peak_is_the_programs_own() || std::stoi(folder.read("peak")) <= mebibytes * 1024);
  }
};

TEST_F(Approximating, AFuseFilterKeepsItsRateAndSizeUnderEveryBudget) {
  out("seq 200000 >a; seq 100001 1100000 >b; seq 1200000 >c");
  for (const auto& [mebibytes, operands] :
       {std::pair{256, "a b"}, {32, "a b"}, {16, "--int a <(cat b b)"}, {16, "a c b"}}) {
    expect_rate_within(mebibytes, fmt::format("--layout fuse --fpr 0.39% {}", operands), 1.0 / 256);
    EXPECT_LT(statistic("bits_per_key"), mebibytes == 256 ? 8.7 : 9.5);
  }
  EXPECT_EQ(out("hashcut intersect --approx --layout fuse --fpr 0.39% -m 16M -t 1 a c b | cmp - got"), "");
  expect_rate_within(256, "--layout fuse --bits-per-key 7 a b", 1.0 / 64);
}

TEST_F(Approximating, BucketsThatHoldSeveralShardsAreCut) {
  out("seq 200000 >a; seq 100001 700000 >b");
  expect_rate_within(16, "--layout classic --bits-per-key 400 a b", 600'000 / 0x1p64);
  EXPECT_GT(statistic("recuts"), 0);
  out("seq 700001 2600000 >>b");
  expect_rate_within(16, "--layout classic --fpr 0.01 a b", 0.01);
}

TEST_F(Approximating, FilterFilesAreNeverFuseFilters) {
  const BloomBuildOptions options{{{}, folder.path("f"), {{"/dev/null"}}}, 0.01, {}, FilterLayout::fuse};
  EXPECT_THAT([&] { bloom_build(options); }, ThrowsMessage<Error>(HasSubstr("is for intersect --approx")));
  EXPECT_THAT(refusal(2, "hashcut bloom build --layout fuse -o f /dev/null"), HasSubstr("blocked or classic"));
  EXPECT_THAT(refusal(2, "hashcut intersect --approx --layout fuse --fpr 1e-12 a b"), HasSubstr("2.4e-10"));
  EXPECT_TRUE(folder.names().empty());
}

TEST_F(Approximating, SizeIsThatOfTheFileThatBuildWrites) {
  for (const std::string shape : {"", "--fpr 1e-5", "--layout classic", "--counting --fpr 5%"}) {
    EXPECT_EQ(out("hashcut bloom size --format json --capacity 12345 " + shape + " | hashcut distinct -j bytes"),
              out("hashcut bloom build -o f --capacity 12345 /dev/null " + shape + " && wc -c <f"))
        << shape;
  }
  EXPECT_NEAR(bloom_size(10'000'000'000, 1.0 / 256, FilterLayout::fuse).bits_per_key, 8.6, 0.05);
  EXPECT_THAT(refusal(2, "hashcut bloom size"), HasSubstr("--capacity"));
  EXPECT_THAT(refusal(2, "hashcut bloom size --capacity 1e15"), HasSubstr("no filter"));
}

TEST_F(Approximating, AnEstimateIsExactIfOneOperandIsSmall) {
  out("seq 300000 >large; seq 299991 300100 >small; seq 299996 400000 >other");
  EXPECT_EQ(out("cat small small | hashcut distinct --estimate"), "110\t110\t110\n");
  EXPECT_EQ(out("hashcut distinct --estimate /dev/null"), "0\t0\t0\n");
  EXPECT_EQ(out("hashcut intersect --estimate --int large small"), "10\t10\t10\n");
  EXPECT_EQ(out("touch empty; hashcut intersect --estimate large empty"), "0\t0\t0\n");
  EXPECT_EQ(out("hashcut intersect --estimate --format json -o got other large small; cat got"),
            "{\"estimate\":5,\"low\":5,\"high\":5}\n");
  for (const std::string other : {"--rows", "--approx", "--exit-code"}) {
    EXPECT_THAT(refusal(2, "hashcut intersect --estimate large small " + other), HasSubstr(other));
  }
}

TEST_F(Approximating, AnEstimateTakesOnePassAndNoDisk) {
  out("seq 2000000 >a");
  const std::string estimate =
      out("command time -q -f %M -o peak hashcut intersect --estimate -m 16M --temp-limit 0 --stats-json stats <(cat "
          "a) <(gzip -1 <a)");
  EXPECT_EQ(statistic("passes"), 1);
  EXPECT_NEAR(statistic("results"), 2'000'000, 40'000);
  EXPECT_TRUE(!peak_is_the_programs_own() || std::stoi(folder.read("peak")) <= 16 * 1024);
  EXPECT_EQ(out("hashcut distinct --estimate -m 1G a"), estimate);
}

// Runs of successive integers, which a weak hash would sample worst.
TEST_F(Approximating, TheBoundsOfEstimatesHold) {
  constexpr size_t keys = 100'000;
  const auto operand = [&](const std::string& name, uint64_t first) {
    const std::vector<uint64_t> values = hashes_from(first, keys);
    folder.write(name, {reinterpret_cast<const char*>(values.data()), keys * sizeof(uint64_t)});
    return Operand{{folder.path(name)}};
  };
  SetOptions binary;
  binary.records.binary = Binary::u64;
  Random random(1);
  const uint64_t trials = effort(100, 2000);
  double distinct_held = 0, shared_held = 0;
  for (uint64_t trial = 0; trial < trials; ++trial) {
    const uint64_t first = random.next() >> random.pick({1, 33}), shared = random.pick({3, 300, 30'000});
    const std::vector<Operand> operands{operand("a", first), operand("b", first + keys - shared)};
    const Estimate of_a = estimate_distinct({binary, operands[0]}), of_both = estimate_intersection({binary, operands});
    distinct_held += of_a.low <= keys && keys <= of_a.high ? 1 : 0;
    shared_held += of_both.low <= shared && shared <= of_both.high ? 1 : 0;
    ASSERT_LT(of_a.high - of_a.low, keys / 40);
    ASSERT_LT(of_both.high - of_both.low, 50 + 7 * std::sqrt(shared));
  }
  const double least = 0.95 * static_cast<double>(trials) - 2 * std::sqrt(0.05 * static_cast<double>(trials));
  EXPECT_GE(std::min(distinct_held, shared_held), least);
  RecordProperty("held", fmt::format("{} and {} of {}", distinct_held, shared_held, trials));
}

}  // namespace
}  // namespace hashcut::test
