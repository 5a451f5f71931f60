#include "core/sets/key_table.h"

#include <gtest/gtest.h>
#include <hashcut/base/error.h>
#include <hashcut/memory/buffer.h>

#include <map>

#include "tests/support/random.h"

namespace hashcut::test {
namespace {

using Tallies = std::map<std::string, std::pair<uint64_t, uint64_t>>;  // count and first position

class KeyTableTest : public testing::Test {
 protected:
  // Returns whether the key was taken.
  bool merge(const std::string& text, uint64_t hash, uint64_t count, uint64_t position) {
    const Bytes key(padded.data(), text.copy(padded.data(), text.size()));
    uint16_t left_out = 0;
    return table.merge({&key, {1, &count, &position}}, &hash, &left_out) == 0;
  }

  Tallies contents() const {
    Tallies tallies;
    table.for_each([&](const Rows<Bytes>& rows) {
      for (size_t i = 0; i < rows.size; ++i) tallies[std::string(rows.keys[i])] = {rows.count(i), rows.positions[i]};
    });
    return tallies;
  }

  const State state{.count = true, .position = Position::first};
  Buffer memory{1 << 16}, padded{1 << 15};
  KeyTable<Bytes> table;
};

TEST_F(KeyTableTest, HoldsEachKeyWhollyOrNotAtAllWhateverTheHash) {
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    const uint64_t hash_mask = random.pick<uint64_t>({0, 0xffffffff, 3ULL << 62, UINT64_MAX});
    table.reset({memory.data(), 1024U << random.below(7)}, random.below(500), random.below(5000), state);
    Tallies taken, left_out;
    for (int step = 0; step < 600; ++step) {
      const std::string key = random.text({"a", std::string_view("\0", 1), "eleven long"}, 7);
      const uint64_t count = random.below(3), position = random.next();
      Tallies& side = merge(key, std::hash<std::string>()(key) & hash_mask, count, position) ? taken : left_out;
      auto& tally = side.try_emplace(key, 0, UINT64_MAX).first->second;
      tally = {tally.first + count, std::min(tally.second, position)};
    }
    ASSERT_TRUE(contents() == taken);
    for (const auto& [key, tally] : left_out) ASSERT_FALSE(taken.contains(key));
  }
}

TEST_F(KeyTableTest, HoldsTheKeysThatItWasSizedFor) {
  for (const uint64_t keys : {1, 2, 7, 300}) {
    for (const uint64_t size : {3, 4, 5, 12, 100}) {
      table.reset({memory.data(), KeyTable<Bytes>::memory_for(keys, keys * size, state)}, keys, keys * size, state);
      for (uint64_t key = 0; key < keys; ++key) {
        ASSERT_TRUE(merge(std::to_string(100 + key) + std::string(size - 3, 'x'), key, 1, 0)) << keys << " of " << size;
      }
    }
  }
}

TEST_F(KeyTableTest, AKeyOfHalfTheMemoryFitsAmongShortOnes) {
  table.reset({memory.data(), memory.size()}, 1'000'000, 1'000'000 + padded.size(), state);
  EXPECT_TRUE(merge(std::string(padded.size(), 'x'), 0, 1, 0));
}

TEST_F(KeyTableTest, ACountNeverWraps) {
  table.reset({memory.data(), memory.size()}, 1, 1, state);
  ASSERT_TRUE(merge("a", 0, UINT64_MAX, 0));
  EXPECT_THROW(merge("a", 0, 1, 0), Error);
}

}  // namespace
}  // namespace hashcut::test
