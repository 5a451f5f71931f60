#include "core/memory/plan.h"

#include <gmock/gmock.h>
#include <hashcut/base/error.h>
#include <hashcut/base/resources.h>

#include <bit>

#include "core/base/bytes.h"
#include "tests/support/random.h"

namespace hashcut::test {
namespace {

Needs random_needs(Random& random) {
  Needs needs;
  needs.memory = least_memory + (random.below(1 << 20) << random.below(20));
  needs.threads = random.pick({1, 2, 3, 8, 64, 4096});
  if (random.one_in(2)) needs.input_bytes = random.next() >> (20 + random.below(44));
  needs.operands = random.pick({1, 2, 64});
  needs.files = random.pick({1, 2, 1000});
  needs.hashed_lanes = random.pick({1U, 2U, 3U, 7U});
  for (bool* wanted : {&needs.ranges, &needs.resident, &needs.copies_pipes}) {
    *wanted = random.one_in(2);
  }
  needs.json = random.pick({0, 1, 4});
  needs.decoder = mebibyte * random.pick({0, 0, 4, 136});
  needs.known_decoder = needs.decoder / 4 * random.pick({0, 1, 60});
  needs.patterns = random.pick({0, 0, 1, 5});
  needs.fixed = random.pick({0, 0, 100'000});
  needs.pattern_memory = needs.patterns * random.pick({10'000, 1'000'000});
  needs.parts = random.pick({0, 1, 20});
  return needs;
}

// The plan for `needs`, or else for the budget that the refusal names.
Plan plan_taking_advice(Needs needs) {
  try {
    return make_plan(needs);
  } catch (const Error& error) {
    const std::string message = error.what();
    const uint64_t advised =
        std::stoull(message.substr(message.rfind(' '))) * (message.back() == 'G' ? gibibyte : mebibyte);
    EXPECT_GT(advised, needs.memory);
    needs.memory = advised;
    return make_plan(needs);
  }
}

// What a job takes if it uses all that the plan allows.
uint64_t spent(const Plan& plan) {
  const Needs& needs = plan.needs;
  const uint64_t program = 7 * mebibyte, stack_and_batches = 256 * kibibyte, gzip_and_iconv = 320 * kibibyte;
  const uint64_t reading = plan.pipe_memory + plan.decoders * (plan.codec_memory + gzip_and_iconv + plan.chunk);
  const uint64_t patterns =
      needs.patterns == 0 ? 0 : needs.pattern_memory + needs.patterns * 2 * plan.regex_memory + 2 * plan.chunk;
  const uint64_t mended_record = needs.patterns == 0 ? 0 : plan.record_limit - mebibyte;
  const uint64_t parsing = plan.chunk * 5 / 2 + needs.json * 4 * plan.chunk + needs.parts * 8 * kibibyte + patterns;
  const uint64_t stages = plan.stage == 0 ? 0 : plan.open_buckets() * (plan.stage + key_padding + 16);
  const uint64_t cutting = plan.front_table * needs.hashed_lanes + stages + plan.page_size;
  const uint64_t buckets = (needs.operands + 2) * (3 * plan.fan_out + 2 * plan.range_count()) * Plan::bucket_bytes;
  const uint64_t splitters = (std::max<size_t>(plan.fan_out, 1024) - 1024) * 1536;
  return program + needs.fixed + mended_record + plan.workspace + plan.resident + reading + buckets + splitters +
         plan.pool_bytes() + plan.threads * (stack_and_batches + parsing + cutting + plan.output_buffer);
}

TEST(Plan, NeverSpendsMoreThanTheBudget) {
  Random random(1);
  for (uint64_t round = 0; round < effort(5000, 500'000); ++round) {
    const Needs needs = random_needs(random);
    const Plan plan = plan_taking_advice(needs);
    ASSERT_LE(spent(plan), plan.needs.memory) << round;
    // The pool takes the rest, so a share that is missing above shows here.
    ASSERT_LT(plan.needs.memory - spent(plan), plan.page_stride() + plan.decoders) << round;
    ASSERT_TRUE(plan.threads >= 1 && plan.threads <= needs.threads) << round;
    ASSERT_TRUE(std::has_single_bit(plan.fan_out) && std::has_single_bit(plan.recut_fan_out)) << round;
    ASSERT_TRUE(plan.stage == 0 || plan.stage >= Plan::least_stage) << round;
    const size_t open_pages = plan.open_buckets() * (plan.stage == 0 ? plan.threads : 1);
    ASSERT_GT(plan.pool_pages, open_pages + plan.threads * (plan.recut_fan_out + 2)) << round;
  }
}

// The keys that all workers at once can count without cutting a bucket again: a table's worth for each bucket.
uint64_t one_round(Needs needs, unsigned threads) {
  needs.threads = threads;
  const Plan plan = make_plan(needs);
  EXPECT_EQ(plan.threads, threads);
  return plan.fan_out * (plan.workspace / plan.threads);
}

TEST(Plan, ManyThreadsCutAtLeastHalfAsMuchInOneRoundAsTwo) {
  const Needs text{.memory = gibibyte, .input_bytes = 100 * gibibyte, .operands = 2};
  Needs integers = text;
  integers.hashed_lanes = 2;
  integers.ranges = true;
  EXPECT_GE(one_round(text, 2), 128 * gibibyte);
  for (unsigned threads = 3; threads <= 64; ++threads) {
    EXPECT_GE(one_round(text, threads), one_round(text, 2) / 2) << threads;
    // Two lanes share the stages.
    EXPECT_GE(one_round(integers, threads), one_round(integers, 2) / (threads <= 32 ? 2 : 4)) << threads;
  }
}

TEST(Plan, TakesStagesOnlyToKeepItsBuckets) {
  for (const unsigned threads : {2, 8, 64}) {
    const Plan plan = make_plan({.memory = gibibyte, .threads = threads, .input_bytes = gibibyte});
    EXPECT_EQ(plan.fan_out, 1024) << threads;
    EXPECT_EQ(plan.stage > 0, threads == 64) << threads;
  }
}

TEST(Plan, TheLeastBudgetIsEnoughForPlainAndGzipLines) {
  Random random(2);
  for (int round = 0; round < 1000; ++round) {
    Needs needs = random_needs(random);
    needs.memory = least_memory;
    needs.fixed = 0;
    needs.decoder = 0;
    needs.json = 0;
    needs.hashed_lanes = std::min(needs.hashed_lanes, 3U);
    needs.patterns = 0;
    needs.known_decoder = 0;
    ASSERT_EQ(make_plan(needs).record_limit, mebibyte) << round;
  }
}

TEST(Plan, TheResidentShareDependsOnTheBudgetAlone) {
  Random random(3);
  for (int round = 0; round < 1000; ++round) {
    Needs needs = random_needs(random);
    needs.resident = true;
    const Plan plan = plan_taking_advice(needs);
    ASSERT_EQ(plan.resident, make_plan({.memory = plan.needs.memory, .resident = true}).resident) << round;
  }
}

}  // namespace
}  // namespace hashcut::test
