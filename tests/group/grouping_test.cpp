// The group stage and its cutters, given rows directly.
#include "core/group/grouping.h"

#include <gtest/gtest.h>
#include <hashcut/base/error.h>

#include <set>

#include "core/keys/key_bytes.h"
#include "tests/support/sample_rows.h"

namespace hashcut::test {
namespace {

constexpr State every_field{true, Position::last, true, true, true, true, 4};

class GroupingTest : public testing::TestWithParam<KeyType> {
 protected:
  Query query_for(const State& state, Keep keep = {}) const { return {state, keep, wide_bits_of(type)}; }

  SampleRows reduce(Grouping& grouping, const State& state) const {
    RowCollector results(type, state);
    grouping.reduce(results);
    EXPECT_EQ(results.finishes, 1);
    return in_key_order(results.rows);
  }

  const KeyType type = GetParam();
  Random random{1};
  SmallEngine engine;
};

TEST_P(GroupingTest, MergesEachFieldInFrontWhenFoldingAndWhenCuttingAgain) {
  engine.plan.workspace = (type == KeyType::text ? 64 : 16) * kibibyte;
  const SampleRows rows = sample_rows(random, type, 15'000, 1'000'000), more = sample_rows(random, type, 3000, 2000);
  SampleRows all = rows;
  all.insert(all.end(), more.begin(), more.end());
  for (const State& state :
       {State{}, State{.count = true}, State{.position = Position::first, .position_width = 4},
        State{.position = Position::last}, State{.operands = true}, State{.sum = true}, State{.minimum = true},
        State{.maximum = true}, State{.count = true, .sum = true}, every_field}) {
    Grouping grouping(engine.runtime(), query_for(state));
    give(rows, type, 3, grouping);
    grouping.pause();
    give(more, type, 3, grouping);
    grouping.finish();
    EXPECT_TRUE(reduce(grouping, state) == merged(all, state)) << state.words();
  }
  EXPECT_GT(engine.monitor.folds, 0);
  EXPECT_GT(engine.monitor.recuts, 0);
}

TEST_P(GroupingTest, KeepsWhatPassesTheTestOnCountAndOperands) {
  const SampleRows operands[] = {sample_rows(random, type, 8000, 3000), sample_rows(random, type, 4000, 3000),
                                 sample_rows(random, type, 2000, 3000)};
  const auto holds = [&](size_t operand) {
    std::set<std::string> keys;
    for (const SampleRow& row : operands[operand]) keys.insert(row.key);
    return [keys](const SampleRow& row) { return keys.contains(row.key); };
  };
  const State state{.count = true, .position = Position::first};
  SampleRows expected = merged(operands[0], state);
  std::erase_if(expected, std::not_fn(holds(1)));
  std::erase_if(expected, holds(2));
  std::erase_if(expected, [](const SampleRow& row) { return row.count < 2 || row.count > 300; });
  ASSERT_GT(expected.size(), 50);

  Grouping grouping(engine.runtime(), query_for(state, {2, 300, 0b010, 0b100}));
  for (const SampleRows& operand : operands) {
    if (&operand != operands) grouping.begin_next_operand();
    give(operand, type, 3, grouping);
    grouping.finish();
  }
  EXPECT_TRUE(reduce(grouping, state) == expected);
}

TEST_P(GroupingTest, FeedsAnotherGrouping) {
  const SampleRows rows = sample_rows(random, type, 10'000, 5000);
  Grouping first(engine.runtime(), query_for(every_field)), second(engine.runtime(), query_for({.sum = true}));
  give(rows, type, 3, first);
  first.finish();
  first.reduce(second);
  EXPECT_TRUE(reduce(second, {.sum = true}) == merged(rows, {.sum = true}));
}

TEST_P(GroupingTest, ASumNeverWraps) {
  SampleRows rows(3, sample_rows(random, type, 1, 1)[0]);
  for (SampleRow& row : rows) row.sum = -(Int128{1} << 126);
  const auto group = [&] {
    Grouping grouping(engine.runtime(), query_for({.sum = true}));
    give(rows, type, 1, grouping);
    grouping.finish();
    return reduce(grouping, {.sum = true});
  };
  EXPECT_THROW(group(), Error);
  rows.pop_back();
  EXPECT_TRUE(group() == merged(rows, {.sum = true}));
}

TEST_P(GroupingTest, CuttersPutEachKeyInOneBucketAndSpreadThemAll) {
  const SampleRows rows = sample_rows(random, type, 10'000, 1'000'000);
  Grouping grouping(engine.runtime(), query_for(every_field));
  give(rows, type, 3, grouping);
  grouping.finish();
  SampleRows found;
  size_t keys = 0;
  BucketReader reader(engine.runtime());
  for (size_t bucket = 0; bucket < engine.plan.fan_out; ++bucket) {
    RowCollector stored(type, every_field);
    grouping.cutters().for_each_lane([&](auto& lane) {
      reader.drain(lane.buckets()[bucket], [&](std::string_view bytes) {
        lane.read(bucket, bytes, [&](const auto& batch) { stored.take(0, batch); });
      });
    });
    const size_t keys_here = merged(stored.rows, {}).size();
    EXPECT_GT(keys_here, 300);
    keys += keys_here;
    found.insert(found.end(), stored.rows.begin(), stored.rows.end());
  }
  EXPECT_EQ(keys, merged(rows, {}).size());
  EXPECT_TRUE(merged(found, every_field) == merged(rows, every_field));
  EXPECT_LT(found.size(), rows.size() * 3 / 4) << "the frequent keys are merged in front of the buckets";
}

INSTANTIATE_TEST_SUITE_P(Keys, GroupingTest, testing::Values(KeyType::text, KeyType::integer, KeyType::address));

template <typename Key>
uint64_t bytes_for_a_counted_key(unsigned wide_bits) {
  SmallEngine engine;
  engine.plan.fan_out = 1024;
  HashCutter<Key> cutter(engine.runtime(), {{.count = true}, {}, wide_bits}, 12345, Repeats::merged);
  const Key key = 7;
  cutter.add(0, {&key, {1}});
  cutter.close();
  return cutter.buckets().bytes();
}

TEST(HashCutter, StoresOnlyTheBitsThatABucketDoesNotImply) {
  EXPECT_EQ(bytes_for_a_counted_key<Number>(65), 3);
  EXPECT_EQ(bytes_for_a_counted_key<WideNumber>(65), 7);
  EXPECT_EQ(bytes_for_a_counted_key<WideNumber>(128), 15);
}

TEST(RangeCutter, GivesEachValueBackAsAnOffsetInItsRange) {
  SmallEngine engine;
  Random random(1);
  RangeCutter cutter(engine.runtime(), 5, 22);
  std::vector<uint64_t> values{0, (1 << 22) - 1, 1 << 22, (5 << 22) - 1}, found;
  while (values.size() < 20'000) values.push_back(random.below(5 << 22));
  cutter.add(0, std::span(values).first(10'000));
  cutter.add(2, std::span(values).subspan(10'000));
  cutter.close();
  EXPECT_EQ(cutter.buckets().bytes(), 3 * values.size());
  BucketReader reader(engine.runtime());
  for (uint64_t range = 0; range < 5; ++range) {
    cutter.drain(reader, range, [&found, range](uint64_t offset) { found.push_back(range << 22 | offset); });
  }
  std::ranges::sort(values);
  std::ranges::sort(found);
  EXPECT_EQ(found, values);
}

}  // namespace
}  // namespace hashcut::test
