// The order stage and its sorter, given rows directly.
#include "core/sort/ordering.h"

#include <gtest/gtest.h>

#include "core/group/grouping.h"
#include "core/sort/bounds.h"
#include "tests/support/sample_rows.h"

namespace hashcut::test {
namespace {

constexpr State every_field{true, Position::first, true, true, true, true, 4};

class OrderingTest : public testing::TestWithParam<KeyType> {
 protected:
  OrderingTest() { engine.plan.workspace = 32 * kibibyte; }

  SampleRows ordered(SampleRows rows, const Ordering& ordering) {
    std::shuffle(rows.begin(), rows.end(), std::mt19937(1));
    RowCollector results(type, ordering.rows.state);
    const auto stage = order_rows(engine.runtime(), ordering, results);
    give(rows, type, 3, *stage);
    stage->finish();
    EXPECT_EQ(results.finishes, 1);
    return results.rows;
  }

  const KeyType type = GetParam();
  Random random{1};
  SmallEngine engine;
  const SampleRows sample = sample_rows(random, type, 12'000, 1'000'000);
};

TEST_P(OrderingTest, SortsBareKeysThatDoNotFit) {
  const SampleRows rows = merged(sample, {});
  EXPECT_TRUE(ordered(rows, {{Order::key, type}}) == rows);
  EXPECT_GT(engine.monitor.recuts, 0);
}

TEST_P(OrderingTest, CarriesStateAndPayloadsInEveryOrderUpToTheLimit) {
  SampleRows by_key = merged(sample, every_field);
  for (SampleRow& row : by_key) row.payload = std::string(random.one_in(500) ? 9000 : random.below(9), row.key.back());
  for (const Order order : {Order::key, Order::input, Order::count}) {
    SampleRows rows = by_key;
    if (order == Order::input) std::ranges::sort(rows, {}, &SampleRow::position);
    if (order == Order::count) std::ranges::stable_sort(rows, std::greater<>(), &SampleRow::count);
    for (const uint64_t limit : {UINT64_MAX, uint64_t{700}, uint64_t{0}}) {
      rows.resize(std::min<uint64_t>(rows.size(), limit));
      EXPECT_TRUE(ordered(by_key, {{order, type, every_field, true}, limit}) == rows) << limit;
    }
  }
}

TEST_P(OrderingTest, StandsBetweenTwoGroupings) {
  engine.plan.workspace = 2 * mebibyte;
  const State state{.count = true, .maximum = true};
  Grouping first(engine.runtime(), {state}), second(engine.runtime(), {{.maximum = true}});
  give(sample, type, 3, first);
  first.finish();
  first.reduce(*order_rows(engine.runtime(), {{Order::count, type, state}, 100}, second));
  RowCollector results(type, {.maximum = true});
  second.reduce(results);

  SampleRows best = merged(sample, state);
  std::ranges::stable_sort(best, std::greater<>(), &SampleRow::count);
  best.resize(100);
  EXPECT_TRUE(in_key_order(results.rows) == merged(best, {.maximum = true}));
}

INSTANTIATE_TEST_SUITE_P(Keys, OrderingTest, testing::Values(KeyType::text, KeyType::integer, KeyType::address));

TEST(Bounds, CountAsABinarySearchDoesHoweverTheyCrowd) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const Uint128 base = random.one_in(2) ? 0 : ~Uint128{0} << random.below(128);
    const uint64_t least_shift = random.below(128), shifts = 1 + random.below(128 - least_shift);
    const auto draw = [&] {
      return base | (Uint128{random.next()} << 64 | random.next()) >> (least_shift + random.below(shifts));
    };
    std::vector<Uint128> sorted(random.below(70));
    std::ranges::generate(sorted, draw);
    std::ranges::sort(sorted);
    std::vector<Uint128> values{0, ~Uint128{0}};
    for (const Uint128 bound : sorted) values.insert(values.end(), {bound - 1, bound, bound + 1, draw()});
    std::vector<uint32_t> counts(values.size());
    Bounds(sorted).count_below(values, counts.data());
    for (size_t i = 0; i < values.size(); ++i) {
      ASSERT_EQ(counts[i], std::ranges::lower_bound(sorted, values[i]) - sorted.begin()) << round;
    }
  }
}

}  // namespace
}  // namespace hashcut::test
