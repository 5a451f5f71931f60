// What Numbers pass through on their way to hash buckets.
#include <gtest/gtest.h>
#include <hashcut/memory/buffer.h>

#include <map>
#include <set>

#include "core/memory/plan.h"
#include "core/sets/number_cache.h"
#include "core/sets/scramble.h"
#include "tests/support/targets.h"

namespace hashcut::test {
namespace {

TEST(Scramble, SpreadsNeighboursAndIsUndone) {
  for_each_target([](Random&) {
    const Scramble<Number> scramble(0x9e3779b97f4a7c15, 33);
    Number numbers[batch_size], scrambled[batch_size], restored[batch_size];
    std::iota(std::begin(numbers), std::end(numbers), number_space - batch_size);
    scramble.undo(scramble.apply({numbers, {batch_size}}, scrambled), restored);
    EXPECT_TRUE(std::ranges::equal(numbers, restored));
    std::set<uint64_t> buckets;
    for (const Number number : scrambled) buckets.insert(number >> (scramble.bits() - 3));
    EXPECT_EQ(buckets, (std::set<uint64_t>{0, 1, 2, 3, 4, 5, 6, 7}));
  });
}

TEST(NumberCache, KeepsOrGivesBackEveryCountAndTheLeastPosition) {
  Random random(1);
  const Buffer memory(4096);
  NumberCache<Number> cache;
  for (const bool counted : {false, true}) {
    cache.reset({memory.data(), memory.size()}, 9, {.count = true, .position = Position::first});
    using Totals = std::map<Number, std::pair<__uint128_t, uint64_t>>;
    Totals given, found;
    const auto add = [](Totals& totals, const Rows<Number>& rows) {
      for (size_t i = 0; i < rows.size; ++i) {
        auto& [count, position] = totals.try_emplace(rows.keys[i], 0, UINT64_MAX).first->second;
        count += rows.count(i);
        position = std::min(position, rows.positions[i]);
      }
    };
    size_t left_out = 0;
    for (int round = 0; round < 20; ++round) {
      RowBuffer<Number> batch, room;
      for (size_t i = 0; i < batch_size; ++i) {
        batch.keys[i] = random.below(512);
        batch.counts[i] = random.pick<uint64_t>({0, 1, 2, 3, UINT64_MAX / 3, UINT64_MAX});
        batch.positions[i] = random.next();
      }
      const Rows<Number> rows(batch.keys, {batch_size, counted ? batch.counts : nullptr, batch.positions});
      add(given, rows);
      const Rows<Number> rest = cache.merge(rows, room);
      left_out += rest.size;
      add(found, rest);
    }
    cache.for_each([&](const Rows<Number>& kept) { add(found, kept); });
    EXPECT_TRUE(found == given);
    EXPECT_LT(left_out, 19 * batch_size);
  }
}

}  // namespace
}  // namespace hashcut::test
