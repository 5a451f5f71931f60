// --help, the man page and the completions.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/example.h"

namespace hashcut::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Help : public Example {
 protected:
  std::vector<std::string> lines(const std::string& script) {
    std::vector<std::string> found;
    std::istringstream text(out(script));
    for (std::string line; std::getline(text, line);) found.push_back(line);
    return found;
  }

  std::vector<std::string> commands() {
    return lines(R"(hashcut --help | sed -nE '/^Commands/,/^$/s/^  ([a-z-]+( [a-z]+)?)(,|  ).*/\1/p')");
  }

  // What bash offers for the last of `words`, and "paths" if it is told to offer those.
  std::string completed(const std::string& words) {
    return out(
        fmt::format("source <(hashcut docs bash); compopt() {{ echo -n 'paths'; }}; COMP_WORDS=(hashcut {}); "
                    "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _hashcut; echo -n \"${{COMPREPLY[*]}}\"",
                    words));
  }
};

TEST_F(Help, EachCommandOpensWithExamplesAndEachOptionIsInTheManuals) {
  const std::string reference = read_file(HASHCUT_SOURCE_DIR "/docs/reference.md");
  const std::string man = out(R"(hashcut docs man | sed 's/\\-/-/g')");
  ASSERT_GT(commands().size(), 15U);
  for (const std::string& command : commands()) {
    EXPECT_THAT(
        out(fmt::format("hashcut {} --help >help; cat help", command)),
        AllOf(StartsWith("hashcut " + command), HasSubstr("\n\nExamples:\n"), Not(ContainsRegex("[^\n]{101}"))));
    EXPECT_THAT(reference, HasSubstr("`" + command));
    for (const std::string& option : lines(R"(sed -nE 's/^  (-.,|   ) (--[a-z-]+).*/\2/p' help)")) {
      EXPECT_THAT(man, HasSubstr("\\fB" + option + "\\fR"));
      EXPECT_THAT(reference, ContainsRegex(option + "[` ]"));
    }
  }
}

TEST_F(Help, ComesHoweverItIsAskedFor) {
  EXPECT_EQ(out("hashcut help bloom add"), out("hashcut bloom add f -h"));
  EXPECT_THAT(out("hashcut union --help"), StartsWith("hashcut distinct:"));
  EXPECT_THAT(out("hashcut bloom --help"), AllOf(HasSubstr("  bloom merge"), Not(HasSubstr("  top"))));
}

TEST_F(Help, BashCompletesCommandsOptionsChoicesAndPaths) {
  EXPECT_EQ(completed("in"), "intersect");
  EXPECT_EQ(completed("bloom m"), "merge");
  EXPECT_EQ(completed("union a --to"), "--total");
  EXPECT_EQ(completed("top --to"), "");
  EXPECT_EQ(completed("count --order ''"), "count key input any");
  EXPECT_EQ(completed("count --order = k"), "key");
  EXPECT_EQ(completed("gen ip"), "ips ipv6");
  EXPECT_EQ(completed("bloom build -o ''"), "paths");
  EXPECT_EQ(completed("top --ip ''"), "paths");
  EXPECT_EQ(completed("top -n ''"), "");
}

TEST_F(Help, FishCompletes) {
  if (run_shell(folder, "command -v fish").status != 0) GTEST_SKIP() << "fish is not installed";
  EXPECT_EQ(out(R"(HOME=$PWD fish -Nc 'hashcut docs fish | source
                     for typed in int "bloom m" "union --to" "count --order k"; complete -C "hashcut $typed"; end' | cut -f1)"),
            "intersect\nmerge\n--total\nkey\n");
}

TEST_F(Help, ZshIsGivenEachCommandsOptions) {
  if (run_shell(folder, "command -v zsh").status != 0) GTEST_SKIP() << "zsh is not installed";
  EXPECT_THAT(out(R"(zsh -fc '_arguments() { print -rl -- "$words" "$@" }; words=(hashcut bloom build -); CURRENT=4
                              source <(hashcut docs zsh)')"),
              AllOf(StartsWith("build -\n"), HasSubstr("]:blocked|classic:(blocked classic)\n")));
}

}  // namespace
}  // namespace hashcut::test
