// With hashes that collide, full keys must still be compared and cutting again must still end.
#include <gtest/gtest.h>

#include "core/sets/key_hash.h"
#include "tests/support/trial.h"

namespace hashcut::test {
namespace {

class Collisions : public testing::TestWithParam<Command> {
 protected:
  ~Collisions() override { hash_mask_for_tests = UINT64_MAX; }

  Statistics check(KeyType type, Shape shape, uint64_t records, uint64_t hash_mask) {
    Recipe recipe{.shape = shape, .draw = {.records = records, .distinct = 2 * records}};
    choose_command(GetParam(), recipe, random);
    recipe.job.keys.type = type;
    recipe.job.resources = {.memory = least_memory, .strategy = Strategy::hash};
    const Trial trial(recipe, random);
    hash_mask_for_tests = hash_mask;
    Statistics statistics = run_job(trial.job, Output::to_file(trial.folder.path("out")));
    EXPECT_EQ(trial.mistake_in(trial.folder.read("out")), "") << command_line_of(trial.job);
    return statistics;
  }

  Random random{static_cast<uint64_t>(GetParam())};
};

TEST_P(Collisions, AllHashesEqual) {
  for (const KeyType type : {KeyType::text, KeyType::integer, KeyType::address}) check(type, Shape::mixed, 2000, 0);
}

// The high bits choose the bucket and the low ones the slot, so no cut divides these keys but the tables stay fast.
TEST_P(Collisions, AllKeysInOneBucketAfterEveryCut) {
  EXPECT_GT(check(KeyType::text, Shape::wide, 150'000, UINT32_MAX).recuts, 0);
}

INSTANTIATE_TEST_SUITE_P(Commands, Collisions,
                         testing::Values(Command::top, Command::once, Command::intersect, Command::subtract,
                                         Command::filter_in));

}  // namespace
}  // namespace hashcut::test
