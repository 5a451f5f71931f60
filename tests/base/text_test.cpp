#include "core/base/text.h"

#include <gtest/gtest.h>

namespace hashcut::test {
namespace {

TEST(Text, MeasuresValidCharacters) {
  EXPECT_EQ(utf8_length("ab"), 1);
  EXPECT_EQ(utf8_length("éa"), 2);
  EXPECT_EQ(utf8_length("€"), 3);
  EXPECT_EQ(utf8_length("\xf4\x8f\xbf\xbf"), 4);
}

TEST(Text, RefusesCutOverlongAndForbiddenCharacters) {
  for (const char* text : {"", "\x80", "\xc3", "\xe2\x82", "\xc3(", "\xc0\xaf", "\xe0\x9f\xbf", "\xf0\x8f\xbf\xbf",
                           "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xff"}) {
    EXPECT_EQ(utf8_length(text), 0) << printable(text);
  }
}

TEST(Text, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(printable("a\tb\r\n\x1b[2J\x7f"), R"(a\tb\r\n\x1b[2J\x7f)");
  EXPECT_EQ(printable("\xc2\x9b \x9b \xff"), R"(\xc2\x9b \x9b \xff)");
  EXPECT_EQ(printable("naïve © 東京"), "naïve © 東京");
}

TEST(Text, CutsAnExcerptBetweenCharacters) {
  EXPECT_EQ(excerpt("a\n"), R"("a\n")");
  const std::string start = std::string(59, 'x') + "€";
  EXPECT_EQ(excerpt(start), '"' + start + '"');
  EXPECT_EQ(excerpt(start + "y"), '"' + start + "...\"");
}

TEST(Text, FormatsSizes) {
  EXPECT_EQ(format_size(1023), "1023 B");
  EXPECT_EQ(format_size(1536), "1.5 KiB");
  EXPECT_EQ(format_size(1024 * 1024 - 1), "1 MiB");
  EXPECT_EQ(format_size(UINT64_MAX), "16 EiB");
}

TEST(Text, AMisspellingIsAFewSlipsFromItsName) {
  EXPECT_EQ(slips_between("stauts", "status"), 1);
  EXPECT_EQ(slips_between("Status", "status"), 0);
  EXPECT_EQ(slips_between("satsus", "status"), 2);
  EXPECT_EQ(slips_between("id", "ip"), std::nullopt);
  EXPECT_EQ(slips_between("colour", "status"), std::nullopt);
}

}  // namespace
}  // namespace hashcut::test
