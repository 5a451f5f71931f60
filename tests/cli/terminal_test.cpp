// What a person at a terminal sees.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/example.h"

namespace hashcut::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Terminal : public Example {
 protected:
  void SetUp() override { out("{ yes hot | head -n 1500; yes warm | head -n 499; printf '\\e[2Jcold\\n'; } >keys"); }

  // What `commands` write to a terminal of that width.
  std::string screen(int columns, const std::string& commands) {
    folder.write("typed",
                 fmt::format("stty cols {} -onlcr; export TERM=xterm LC_ALL=C NO_COLOR=1; {}", columns, commands));
    return out("script -qec 'bash typed' /dev/null");
  }
};

TEST_F(Terminal, TopIsATableWithBars) {
  EXPECT_EQ(screen(60, "hashcut top --no-progress keys"),
            "count   share             key\n"
            "1,500   75.0%  #########  hot\n"
            "  499   24.9%  ###        warm\n"
            "    1   0.05%             \\x1b[2Jcold\n");
}

TEST_F(Terminal, ANarrowTableGivesUpItsBars) {
  EXPECT_EQ(screen(40, "hashcut top --no-progress -n 1 keys"), "count   share  key\n1,500   75.0%  hot\n");
}

TEST_F(Terminal, ColourAndBlocksFollowTheEnvironment) {
  EXPECT_THAT(screen(80, "NO_COLOR= LC_ALL=en_GB.UTF-8 hashcut top keys"), HasSubstr("\x1b[36m███"));
  EXPECT_THAT(screen(80, "NO_COLOR= TERM=dumb hashcut top keys"), Not(HasSubstr("\x1b")));
}

TEST_F(Terminal, AFormatTurnsTheTableOff) {
  EXPECT_EQ(screen(80, "hashcut top --no-progress -n 1 --format plain keys"), "1500\thot\n");
}

TEST_F(Terminal, ALongKeyIsShownWhole) {
  std::string key = "x";
  for (int i = 0; i < 5000; ++i) key += "é";
  folder.write("long", key);
  EXPECT_THAT(screen(80, "hashcut top long"), EndsWith(" " + key + "\n"));
}

TEST_F(Terminal, ProgressFitsTheLineAndIsWiped) {
  EXPECT_THAT(screen(14, "hashcut distinct --progress keys -o out"),
              AllOf(HasSubstr("\r\x1b[Khashcut: read\r"), EndsWith("\r\x1b[K")));
}

TEST_F(Terminal, ProgressElsewhereIsPlainAndOnRequest) {
  out("hashcut top --progress keys");
  EXPECT_THAT(err, AllOf(ContainsRegex("^hashcut: reading +[0-9]+%"), Not(HasSubstr("\x1b"))));
  out("hashcut top --progress --no-progress keys");
  EXPECT_EQ(err, "");
}

TEST_F(Terminal, AWideReportIsPrintedInParts) {
  EXPECT_THAT(screen(44, "hashcut compare --no-progress keys keys 2>/dev/null"),
              AllOf(HasSubstr("measured"), Not(ContainsRegex("[^\n]{45}"))));
}

}  // namespace
}  // namespace hashcut::test
