#include <gmock/gmock.h>
#include <hashcut/base/error.h>
#include <hashcut/sets/bloom_filter.h>

namespace hashcut::test {
namespace {

using testing::Each;

template <typename Filter>
Filter holding(int first, int end) {
  Filter filter(3000, 0.001);
  for (int key = first; key < end; ++key) filter.insert(std::to_string(key));
  return filter;
}

template <typename Filter>
int count_found(const Filter& filter, int first, int end) {
  int found = 0;
  for (int key = first; key < end; ++key) found += filter.contains(std::to_string(key)) ? 1 : 0;
  return found;
}

template <typename Filter>
class BloomFilters : public testing::Test {};
using Filters = testing::Types<BlockedBloomFilter, ClassicBloomFilter, CountingBloomFilter>;
TYPED_TEST_SUITE(BloomFilters, Filters);

TYPED_TEST(BloomFilters, SayWhetherAKeyIsNew) {
  TypeParam filter(100, 0.01);
  EXPECT_FALSE(filter.contains(""));
  EXPECT_TRUE(filter.insert(""));
  EXPECT_FALSE(filter.insert(""));
  const TypeParam moved = std::move(filter);
  EXPECT_TRUE(moved.contains(""));
  EXPECT_EQ(moved.estimated_keys(), 1);
}

TYPED_TEST(BloomFilters, TakeBatches) {
  std::vector<std::string> texts(3000);
  for (size_t key = 0; key < texts.size(); ++key) texts[key] = std::to_string(key);
  const std::vector<std::string_view> keys(texts.begin(), texts.end());
  TypeParam filter(3000, 0.001);
  filter.insert(keys);
  EXPECT_TRUE(std::ranges::equal(filter.window().bytes(), holding<TypeParam>(0, 3000).window().bytes()));
  std::vector<uint8_t> answers(keys.size());
  filter.contains(keys, answers);
  EXPECT_THAT(answers, Each(1));
  EXPECT_THROW(filter.contains(keys, std::span(answers).first(10)), Error);
}

TYPED_TEST(BloomFilters, UniteAsIfBuiltTogether) {
  auto filter = holding<TypeParam>(0, 1000);
  filter.unite(holding<TypeParam>(1000, 3000));
  EXPECT_TRUE(std::ranges::equal(filter.window().bytes(), holding<TypeParam>(0, 3000).window().bytes()));
  EXPECT_NEAR(filter.current_fpr(), 0.001, 0.0003);
}

TYPED_TEST(BloomFilters, IntersectToTheCommonKeys) {
  auto filter = holding<TypeParam>(0, 2000);
  filter.intersect(holding<TypeParam>(1000, 3000));
  EXPECT_EQ(count_found(filter, 1000, 2000), 1000);
  EXPECT_LT(count_found(filter, 0, 1000) + count_found(filter, 2000, 3000), 5);
}

TYPED_TEST(BloomFilters, CombineOnlyWithTheirOwnShape) {
  TypeParam filter(100, 0.01);
  EXPECT_THROW(filter.unite(TypeParam(10000, 0.01)), Error);
  EXPECT_THROW(filter.intersect(TypeParam(10000, 0.01)), Error);
}

TEST(CountingBloomFilter, ForgetsRemovedKeysAndNoOthers) {
  auto filter = holding<CountingBloomFilter>(0, 2000);
  for (int key = 0; key < 1000; ++key) EXPECT_TRUE(filter.remove(std::to_string(key)));
  EXPECT_FALSE(filter.remove("never inserted"));
  EXPECT_TRUE(std::ranges::equal(filter.window().bytes(), holding<CountingBloomFilter>(1000, 2000).window().bytes()));
}

TEST(CountingBloomFilter, KeepsCountersThatReachedTheTop) {
  for (const int times : {14, 15, 16, 256}) {
    CountingBloomFilter filter(1000, 0.01);
    for (int i = 0; i < times; ++i) filter.insert("hot");
    for (int i = 0; i < times; ++i) EXPECT_TRUE(filter.remove("hot"));
    EXPECT_EQ(filter.contains("hot"), times >= 15) << times;
  }
}

}  // namespace
}  // namespace hashcut::test
