#include <gmock/gmock.h>
#include <hashcut/sets/filter_shape.h>

#include <cmath>

#include "tests/support/plain_filter.h"
#include "tests/support/thrown.h"

namespace hashcut::test {
namespace {

using enum FilterLayout;
using testing::HasSubstr;

double bits_per_key(FilterLayout layout, uint64_t keys, double fpr) {
  return 8.0 * static_cast<double>(FilterShape::for_rate(layout, keys, fpr).bytes()) / static_cast<double>(keys);
}

// The figures in Parquet's specification, which are rounded.
TEST(FilterShape, SizesABlockedFilterByItsOwnCurve) {
  EXPECT_NEAR(bits_per_key(blocked, 1'000'000, 0.1), 6.0, 0.1);
  EXPECT_NEAR(bits_per_key(blocked, 1'000'000, 0.01), 10.5, 0.1);
  EXPECT_NEAR(bits_per_key(blocked, 1'000'000, 0.001), 16.9, 0.1);
  EXPECT_NEAR(bits_per_key(blocked, 1'000'000, 0.0001), 26.4, 0.1);
}

TEST(FilterShape, SizesTheOthersByTheTextbook) {
  for (const double fpr : {0.1, 0.01, 1e-6}) {
    const double textbook = -std::log(fpr) / std::log(2) / std::log(2);
    EXPECT_NEAR(bits_per_key(classic, 1'000'000, fpr), textbook, textbook / 200);
    EXPECT_NEAR(bits_per_key(counting, 1'000'000, fpr), 4 * textbook, textbook / 50);
  }
  EXPECT_EQ(FilterShape::for_rate(classic, 1'000'000, 0.01).hashes, 7);
}

TEST(FilterShape, KeepsItsPromiseAtEverySize) {
  for (const FilterLayout layout : {blocked, classic, counting}) {
    for (const uint64_t keys : {0L, 1L, 1000L, 10'000'000'000L}) {
      for (const double fpr : {0.99, 0.5, 0.01, 1e-6}) {
        const FilterShape shape = FilterShape::for_rate(layout, keys, fpr);
        EXPECT_TRUE(shape.is_valid());
        EXPECT_LE(shape.predicted_fpr(keys), fpr);
        EXPECT_GT(shape.predicted_fpr(UINT64_MAX), 0.999);
      }
    }
  }
}

TEST(FilterShape, TakesBitsPerKey) {
  EXPECT_EQ(FilterShape::for_bits_per_key(blocked, 2560, 10), FilterShape::blocked(100));
  EXPECT_EQ(FilterShape::for_bits_per_key(classic, 2560, 10), (FilterShape{classic, 25600, 7}));
  EXPECT_EQ(FilterShape::for_bits_per_key(counting, 2560, 40), (FilterShape{counting, 25600, 7}));
  EXPECT_EQ(FilterShape::for_bits_per_key(classic, 2560, 0.1), (FilterShape{classic, 256, 1}));
}

TEST(FilterShape, RefusesTheImpossible) {
  const auto refusal = [](const std::function<void()>& task) { return thrown_by(task, Error::Kind::usage); };
  for (const double fpr : {0.0, 1.0, -0.1, std::nan(""), 1e-300}) {
    EXPECT_THAT(refusal([&] { FilterShape::for_rate(classic, 100, fpr); }), HasSubstr("--fpr")) << fpr;
  }
  EXPECT_THAT(refusal([] { FilterShape::for_rate(blocked, 1'000'000'000'000, 0.01); }), HasSubstr("128 GiB"));
  EXPECT_THAT(refusal([] { FilterShape::for_rate(counting, UINT64_MAX, 0.01); }), HasSubstr("--capacity"));
  EXPECT_THAT(refusal([] { FilterShape::for_bits_per_key(classic, 10, 0); }), HasSubstr("--bits-per-key"));
  EXPECT_THAT(refusal([] { FilterShape::for_bits_per_key(classic, 10, 1e30); }), HasSubstr("bits a key"));
}

class FilterRates : public testing::TestWithParam<FilterLayout> {};
INSTANTIATE_TEST_SUITE_P(Layouts, FilterRates, testing::Values(blocked, classic, counting));

// The false positives of one filter are binomial around its current rate. That rate itself varies with the keys.
TEST_P(FilterRates, AreAsPredictedForEveryFormOfKey) {
  constexpr size_t strangers = 500'000;
  for (const KeyForm form : {KeyForm::decimal, KeyForm::packed, KeyForm::url}) {
    const std::vector<uint64_t> absent = numbered_hashes(1'000'000, strangers, form);
    for (const size_t count : {10, 3000, 200'000}) {
      const std::vector<uint64_t> keys = numbered_hashes(0, count, form);
      for (const double fpr : {0.3, 0.01, 0.0001}) {
        SCOPED_TRACE(testing::Message() << count << " keys at " << fpr);
        const FilterShape shape = FilterShape::for_rate(GetParam(), count, fpr);
        std::string bytes(shape.bytes(), '\0');
        FilterWindow window(shape, 0, bytes);
        window.insert(keys);
        EXPECT_EQ(count_present(window, keys), count);

        const double current = shape.current_fpr(window.fill());
        const double expected = current * strangers;
        EXPECT_NEAR(count_present(window, absent), expected, 5 * std::sqrt(expected) + 3);
        EXPECT_NEAR(current, shape.predicted_fpr(count), fpr * 25 / std::sqrt(count));
        EXPECT_NEAR(shape.estimated_keys(window.fill()), count, 3 * std::sqrt(count));
      }
    }
  }
}

TEST_P(FilterRates, StayUnderTwiceThePromiseInSmallFilters) {
  for (size_t count = 1; count <= 400; ++count) {
    for (const double fpr : {0.1, 0.01, 0.0001}) {
      const FilterShape shape = FilterShape::for_rate(GetParam(), count, fpr);
      std::string bytes(shape.bytes(), '\0');
      FilterWindow window(shape, 0, bytes);
      window.insert(numbered_hashes(1000 * count, count));
      EXPECT_LE(shape.current_fpr(window.fill()), 2 * fpr) << count << " keys";
    }
  }
}

TEST_P(FilterRates, RunFromEmptyToFull) {
  const FilterShape shape = FilterShape::for_rate(GetParam(), 1000, 0.01);
  std::string bytes(shape.bytes(), '\0');
  const FilterWindow window(shape, 0, bytes);
  EXPECT_EQ(shape.current_fpr(window.fill()), 0);
  EXPECT_EQ(shape.estimated_keys(window.fill()), 0);
  std::ranges::fill(bytes, '\xff');
  EXPECT_EQ(shape.current_fpr(window.fill()), 1);
  EXPECT_THAT(shape.estimated_keys(window.fill()), testing::AllOf(testing::Gt(10'000), testing::Lt(20'000)));
}

}  // namespace
}  // namespace hashcut::test
