#include <hashcut/base/error.h>
#include <hashcut/sets/bitset.h>
#include <hashcut/sets/two_bit_bitmap.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/probe/address_ranges.h"
#include "tests/support/targets.h"

namespace hashcut::test {
namespace {

using Indexes = std::vector<uint64_t>;
using Value = unsigned __int128;
constexpr uint64_t sizes[] = {1, 63, 64, 65, 1000, 70'001};

Indexes listed(const Bitset& bits) {
  Indexes indexes;
  bits.for_each([&](uint64_t index) { indexes.push_back(index); });
  return indexes;
}

// Random changes to a bitset and to a plain set.
std::set<uint64_t> scramble(Bitset& bits, Random& random) {
  std::set<uint64_t> model;
  for (int step = 0; step < 2000; ++step) {
    const uint64_t index = random.below(bits.size());
    EXPECT_EQ(bits.test(index), model.contains(index));
    if (random.one_in(4)) {
      bits.reset(index);
      model.erase(index);
    } else {
      bits.set(index);
      model.insert(index);
    }
  }
  return model;
}

TEST(Bitset, AgreesWithASet) {
  for_each_target([](Random& random) {
    for (const uint64_t size : sizes) {
      Bitset a(size), b(size), both(size), either(size);
      const auto in_a = scramble(a, random), in_b = scramble(b, random);
      EXPECT_EQ(a.count(), in_a.size());
      Indexes expected[3];
      std::ranges::set_intersection(in_a, in_b, std::back_inserter(expected[0]));
      std::ranges::set_union(in_a, in_b, std::back_inserter(expected[1]));
      std::ranges::set_difference(in_a, in_b, std::back_inserter(expected[2]));
      EXPECT_EQ(listed((both |= a) &= b), expected[0]);
      EXPECT_EQ(listed((either |= a) |= b), expected[1]);
      EXPECT_EQ(listed(a -= b), expected[2]);
      b.clear();
      EXPECT_EQ(b.count(), 0);
    }
  });
}

TEST(Bitset, MayBeEmptyOrPastThirtyTwoBits) {
  EXPECT_EQ(listed(Bitset(0)), Indexes());
  Bitset bits((1ULL << 32) + 8);
  bits.set((1ULL << 32) + 7);
  EXPECT_TRUE(bits.test((1ULL << 32) + 7));
  EXPECT_FALSE(bits.test(7));
  EXPECT_THROW(bits &= Bitset(8), Error);
}

TEST(TwoBitBitmap, CountsToThreeAndStaysThere) {
  for_each_target([](Random& random) {
    for (const uint64_t size : sizes) {
      TwoBitBitmap bitmap(size);
      std::map<uint64_t, unsigned> model;
      for (int step = 0; step < 2000; ++step) {
        const uint64_t index = random.below(size);
        bitmap.increment(index);
        model[index] = std::min(model[index] + 1, 3U);
        ASSERT_EQ(bitmap.get(index), model[index]);
      }
      for (const auto& [least, most] : {std::pair(1U, 1U), {0, 2}, {2, 2}, {2, 3}, {3, 9}, {2, 1}}) {
        Indexes actual, expected;
        bitmap.for_each(least, most, [&](uint64_t index) { actual.push_back(index); });
        for (const auto& [index, count] : model) {
          if (count >= least && count <= most) expected.push_back(index);
        }
        EXPECT_EQ(actual, expected);
      }
    }
  });
}

TEST(AddressRanges, AgreeWithALinearSearch) {
  Random random(1);
  for (int round = 0; round < 400; ++round) {
    const Value base = round % 2 == 0 ? 0 : ~Value{0} - 119;
    const bool keeps_ids = round % 4 < 2;
    std::vector<AddressRanges<Value>::Range> model(random.below(40));
    AddressRanges<Value> ranges(100 * model.size(), keeps_ids);
    for (size_t id = 0; id < model.size(); ++id) {
      model[id].first = base + random.below(100);
      model[id].last = model[id].first + random.below(21);
      ranges.add(model[id], id);
    }
    ranges.seal();
    std::vector<Value> values(120);
    std::iota(values.begin(), values.end(), base);
    std::vector<uint64_t> found(values.size());
    ranges.find(values, found.data());
    const auto width = [&](uint64_t id) { return model[id].last - model[id].first; };
    for (size_t i = 0; i < values.size(); ++i) {
      uint64_t best = unlisted;
      for (size_t id = 0; id < model.size(); ++id) {
        const bool holds = model[id].first <= values[i] && values[i] <= model[id].last;
        if (holds && (best == unlisted || width(id) < width(best))) best = id;
      }
      ASSERT_EQ(found[i], keeps_ids || best == unlisted ? best : 0);
    }
  }
}

}  // namespace
}  // namespace hashcut::test
