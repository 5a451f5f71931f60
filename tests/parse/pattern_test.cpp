#include "core/parse/pattern.h"

#include <gtest/gtest.h>
#include <re2/re2.h>

#include "tests/support/random.h"

namespace hashcut::test {
namespace {

// A Pattern looks for the plain start of its expression before it asks RE2.
TEST(Pattern, FindsWhatRe2FindsByItself) {
  Random random(1);
  uint64_t matches = 0;
  for (uint64_t round = 0; round < effort(3000, 100'000); ++round) {
    const std::string expression = random.text({"a", "a", "b", "b", "ab", " ", "é", ".", "*", "?", "+", "{0,2}", "|",
                                                "^", "$", "\\b", "(?i)", "(?:a|b)", "[ab]"},
                                               6);
    const RE2 plain(expression, RE2::Quiet);
    if (!plain.ok()) continue;
    Pattern pattern(expression, 1 << 20);
    for (int line = 0; line < 10; ++line) {
      const std::string padded = random.text({"a", "b", "ab", "B", " ", "é"}, 8) + std::string(64, 'a');
      const std::string_view text(padded.data(), padded.size() - 64);
      re2::StringPiece expected;
      std::string_view found;
      const bool is_there = plain.Match(text, 0, text.size(), RE2::UNANCHORED, &expected, 1);
      ASSERT_EQ(pattern.finds(text), is_there) << expression << " in " << text;
      ASSERT_EQ(pattern.capture(text, {&found, 1}), is_there) << expression << " in " << text;
      ASSERT_EQ(found, std::string(expected)) << expression << " in " << text;
      matches += is_there ? 1 : 0;
    }
  }
  EXPECT_GT(matches, 1000);
}

}  // namespace
}  // namespace hashcut::test
