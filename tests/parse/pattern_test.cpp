#include "core/parse/pattern.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <malloc.h>
#include <re2/re2.h>

#include "core/parse/pattern_cost.h"
#include "tests/support/program.h"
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
      const bool is_there = plain.Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, &expected, 1);
      ASSERT_EQ(pattern.finds(text), is_there) << expression << " in " << text;
      ASSERT_EQ(pattern.capture(text, {&found, 1}), is_there) << expression << " in " << text;
      ASSERT_EQ(found, std::string(expected)) << expression << " in " << text;
      matches += is_there ? 1 : 0;
    }
  }
  EXPECT_GT(matches, 1000);
}

std::string captured(const std::string& expression, const std::string& text) {
  const std::string padded = text + std::string(64, '\0');
  std::vector<std::string_view> parts(std::max<size_t>(1, Pattern::group_names(expression).size()));
  if (!Pattern(expression, 1 << 18).capture({padded.data(), text.size()}, parts)) return "(none)";
  std::string all;
  for (const std::string_view part : parts) all += fmt::format("<{}>", part);
  return all;
}

TEST(Pattern, AStrayByteChangesNothingAboutTheRest) {
  for (const std::string& stray : {std::string("\xff"), std::string("\xe2\x82"), std::string(20'000, '\x80')}) {
    EXPECT_EQ(captured("caf[éè]", stray + " café"), "<café>");
    EXPECT_EQ(captured("(?i)(CAFÉ) (.)", "café € " + stray), "<café><€>");
    EXPECT_EQ(captured(R"((\pL+) (\S+) (.)$)", "žluť " + stray + " é"), "<žluť><" + stray + "><é>");
  }
}

TEST(Pattern, AStrayByteIsOneCharacterOfNoScript) {
  for (const char* any : {".", R"(\S)", R"(\W)", "[^é]", R"(\PL)", R"([^\x00-\x7f])", R"(\xe9)", R"([\x80-\xff])"}) {
    EXPECT_EQ(captured(fmt::format("s({})$", any), "Jos\xe9"), "<\xe9>") << any;
  }
  for (const char* other : {"sé", R"(s\pL)", R"(s\w)", R"(s\xe8)", "s.."}) {
    EXPECT_EQ(captured(other, "Jos\xe9"), "(none)") << other;
  }
  EXPECT_EQ(captured("os\xe9", "Jos\xe9"), "<os\xe9>");
}

TEST(Pattern, CountsTheGroupsOfALargeExpression) {
  EXPECT_EQ(Pattern::group_names(R"((\pL{1,200})(?:a)(?P<b>b)|(c)\Q(d)"), (std::vector<std::string>{"", "b", ""}));
  EXPECT_ANY_THROW(Pattern::group_names(R"(\pL{1,200})(b)"));
}

TEST(Pattern, ItsCostCoversItsProgram) {
  for (const char* expression : {R"(\pL{2,20})", R"((?:[\pL\]]x{3,}){9})", R"((.{30}|\Q{9}(\E[[:alpha:]]){1,30})"}) {
    const auto instructions = static_cast<uint64_t>(RE2(expression).ProgramSize());
    EXPECT_THAT(cost_of(expression).program / instructions, testing::AllOf(testing::Ge(150), testing::Le(600)))
        << expression;
  }
}

// The heap that a Pattern holds once it has met all the words.
double heap_after(const std::vector<std::string>& words, const std::string& expression, size_t memory) {
#if __GLIBC_PREREQ(2, 33)
  const auto usage = mallinfo2;
#else
  const auto usage = mallinfo;
#endif
  const auto heap = [&] { return static_cast<double>(usage().uordblks + usage().hblkhd); };
  const double before = heap();
  Pattern pattern(expression, memory);
  for (const std::string& word : words) {
    const std::string padded = fmt::format("é {} {}", word, std::string(64, ' '));
    std::string_view found;
    EXPECT_TRUE(pattern.capture({padded.data(), padded.size() - 64}, {&found, 1}));
  }
  return heap() - before;
}

// Had RE2 dropped its states, or done without them, it would hold less than it does with memory to spare.
TEST(Pattern, AListOfWordsKeepsItsAutomaton) {
  if (sanitized) GTEST_SKIP() << "a sanitizer has a heap of its own";
  Random random(2);
  for (const std::string_view letters : {"acgt", "0123456789", "eeeettaaooiinnsshrdlcumwfgypbvk"}) {
    for (const size_t count : {100, 1000}) {
      std::vector<std::string> words(count);
      std::string list;
      for (std::string& word : words) {
        for (uint64_t size = 5 + random.below(8); size > 0; --size) word += letters[random.below(letters.size())];
        list += (list.empty() ? "" : "|") + word;
      }
      for (const std::string& expression : {list, R"((?i)\b()" + list + R"()\b)"}) {
        const double held = heap_after(words, expression, 0);
        EXPECT_GT(held, 0.9 * heap_after(words, expression, 1 << 28)) << count << " words of " << letters;
        EXPECT_LT(held, Pattern::memory_needed(expression));
      }
    }
  }
}

}  // namespace
}  // namespace hashcut::test
