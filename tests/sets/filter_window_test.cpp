#include <gmock/gmock.h>
#include <hashcut/memory/buffer.h>
#include <hashcut/sets/filter_window.h>
#include <hwy/targets.h>

#include "tests/support/plain_filter.h"

namespace hashcut::test {
namespace {

using enum FilterLayout;

// With repeats, and the two extreme hashes.
std::vector<uint64_t> sample_hashes() {
  std::vector<uint64_t> hashes = numbered_hashes(0, 2500);
  for (size_t i = 0; i < 600; ++i) hashes.push_back(hashes[i % 30]);
  hashes.insert(hashes.end(), {0, UINT64_MAX, UINT64_MAX});
  return hashes;
}

class FilterTargets : public testing::TestWithParam<int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

INSTANTIATE_TEST_SUITE_P(Vectors, FilterTargets, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

TEST_P(FilterTargets, AgreeWithThePlainFilter) {
  const std::vector<uint64_t> hashes = sample_hashes();
  const std::vector<uint64_t> queries = numbered_hashes(2000, 3000);
  for (const FilterLayout layout : {blocked, classic, counting}) {
    const FilterShape shape = FilterShape::for_rate(layout, 2500, 0.1);
    PlainFilter plain(shape);
    std::string bytes(shape.bytes(), '\0');
    FilterWindow window(shape, 0, bytes);
    std::vector<uint8_t> answers(hashes.size(), 7);
    window.insert_new(hashes, answers.data());
    EXPECT_EQ(answers, plain.insert_new(hashes));
    EXPECT_EQ(bytes, plain.bytes());
    EXPECT_EQ(window.fill(), plain.fill());

    answers.assign(queries.size(), 7);
    window.contains(queries, answers.data());
    EXPECT_EQ(answers, plain.contains(queries));

    window.insert({});
    window.insert(queries);
    plain.insert_new(queries);
    EXPECT_EQ(bytes, plain.bytes());
  }
}

TEST(FilterWindow, BuildsAndAsksABlockedFilterInParts) {
  const FilterShape shape = FilterShape::blocked(101);
  const std::vector<uint64_t> hashes = sample_hashes();
  const std::vector<uint64_t> queries = numbered_hashes(2000, 3000);
  std::vector<uint8_t> was_new(hashes.size(), 7);
  std::vector<uint8_t> answers(queries.size(), 7);
  std::string joined;
  FilterFill fill;
  for (const size_t blocks : {1, 0, 60, 40}) {
    std::string bytes(blocks * FilterShape::block_bytes, '\0');
    FilterWindow window(shape, joined.size(), bytes);
    window.insert_new(hashes, was_new.data());
    window.contains(queries, answers.data());
    fill += window.fill();
    joined += bytes;
  }
  PlainFilter plain(shape);
  EXPECT_EQ(was_new, plain.insert_new(hashes));
  EXPECT_EQ(answers, plain.contains(queries));
  EXPECT_EQ(joined, plain.bytes());
  EXPECT_EQ(fill, plain.fill());
}

TEST(FilterWindow, ReachesTheLastBlockOfTheLargestFilter) {
  const FilterShape shape = FilterShape::blocked(uint64_t{1} << 32);
  std::string bytes(FilterShape::block_bytes, '\0');
  FilterWindow window(shape, shape.bytes() - bytes.size(), bytes);
  window.insert(std::vector<uint64_t>{0xffffffff'12345678, 0xfffffffe'87654321, 1});
  EXPECT_EQ(window.fill().used_cells, 8);
}

TEST(FilterWindow, IndexesClassicCellsPast32Bits) {
  const FilterShape shape{classic, uint64_t{3} << 32, 7};
  const Buffer memory(shape.bytes());  // only the pages that are touched exist
  const std::vector<uint64_t> hashes = numbered_hashes(0, 20);
  FilterWindow(shape, 0, {memory.data(), memory.size()}).insert(hashes);
  for (const uint64_t hash : hashes) {
    for (const uint64_t cell : cells_of(shape, hash)) EXPECT_EQ(memory.data()[cell / 8] >> cell % 8 & 1, 1);
  }
}

TEST(FilterWindow, CombinesEveryPairOfCounters) {
  const FilterShape shape{counting, 512, 1};
  std::string left, right, sums, least;
  const auto both_halves = [](int counter) { return static_cast<char>(counter * 0x11); };
  for (int pair = 0; pair < 256; ++pair) {
    left += static_cast<char>(pair);
    right += static_cast<char>(pair << 4 | pair >> 4);
    sums += both_halves(std::min(pair / 16 + pair % 16, 15));
    least += both_halves(std::min(pair / 16, pair % 16));
  }
  std::string united = left;
  FilterWindow(shape, 0, united).unite(right);
  FilterWindow(shape, 0, left).intersect(right);
  EXPECT_EQ(united, sums);
  EXPECT_EQ(left, least);
}

TEST(FilterWindow, RefusesMisuse) {
  std::string block(FilterShape::block_bytes, '\0');
  EXPECT_ANY_THROW(FilterWindow(FilterShape::blocked(2), 64, block));
  EXPECT_ANY_THROW(FilterWindow(FilterShape::blocked(2), 8, block));
  EXPECT_ANY_THROW(FilterWindow({classic, 256, 0}, 0, block));
  EXPECT_ANY_THROW(FilterWindow({classic, 512, 3}, 0, block).insert({}));
  EXPECT_ANY_THROW(FilterWindow({counting, 512, 3}, 0, block).remove({}));
  EXPECT_ANY_THROW(FilterWindow({classic, 256, 3}, 0, block).remove({}));
  EXPECT_ANY_THROW(FilterWindow({classic, 256, 3}, 0, block).unite(std::string("short")));
}

}  // namespace
}  // namespace hashcut::test
