#include "core/memory/plan.h"

#include <gmock/gmock.h>
#include <hashcut/base/error.h>
#include <hashcut/base/resources.h>

#include <bit>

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
  for (bool* wanted : {&needs.ranges, &needs.resident, &needs.two_cuts, &needs.copies_pipes, &needs.json}) {
    *wanted = random.one_in(2);
  }
  needs.decoder = mebibyte * random.pick({0, 0, 4, 136});
  needs.patterns = random.pick({0, 0, 1, 5});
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

TEST(Plan, NeverSpendsMoreThanTheBudget) {
  Random random(1);
  for (uint64_t round = 0; round < effort(5000, 500'000); ++round) {
    const Needs needs = random_needs(random);
    const Plan plan = plan_taking_advice(needs);
    const uint64_t program = 6 * mebibyte;
    ASSERT_LE(program + plan.pool_bytes() + plan.workspace + plan.resident + plan.pipe_memory +
                  plan.decoders * plan.codec_memory +
                  plan.threads * (plan.chunk + plan.front_table + plan.output_buffer),
              plan.needs.memory)
        << round;
    ASSERT_TRUE(plan.threads >= 1 && plan.threads <= needs.threads) << round;
    ASSERT_TRUE(std::has_single_bit(plan.fan_out) && std::has_single_bit(plan.recut_fan_out)) << round;
    ASSERT_GT(plan.pool_pages, plan.threads * (plan.fan_out + plan.range_count())) << round;
  }
}

TEST(Plan, TheLeastBudgetIsEnoughForPlainAndGzipLines) {
  Random random(2);
  for (int round = 0; round < 1000; ++round) {
    Needs needs = random_needs(random);
    needs.memory = least_memory;
    needs.decoder = 0;
    needs.json = false;
    needs.patterns = 0;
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
