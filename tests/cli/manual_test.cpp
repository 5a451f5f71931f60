// The examples of the README and of docs/ do what they show.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <sstream>

#include "tests/support/example.h"

namespace hashcut::test {
namespace {

namespace fs = std::filesystem;

std::string page(const std::string& path) { return read_file(HASHCUT_SOURCE_DIR "/" + path); }

// The contents of the blocks that are fenced as `language`.
std::vector<std::string> blocks(const std::string& text, const std::string& language) {
  const std::string fence = "```" + language + "\n";
  std::vector<std::string> found;
  for (size_t at = 0; (at = text.find(fence, at)) != text.npos;) {
    at += fence.size();
    found.push_back(text.substr(at, text.find("```", at) - at));
  }
  return found;
}

class Manual : public Example {
 protected:
  // The README's examples run above datasets/, and the others inside it.
  void SetUp() override {
    fs::copy(HASHCUT_SOURCE_DIR "/datasets", folder.path());
    fs::create_directory_symlink(".", folder.path("datasets"));
  }

  // Runs the lines that start with "$ ", and expects all the others as their output.
  void replay(const std::string& path) {
    const std::vector<std::string> sessions = blocks(page(path), "console");
    ASSERT_FALSE(sessions.empty());
    for (const std::string& shown : sessions) {
      std::string seen;
      std::istringstream lines(shown);
      for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("$ ")) seen += line + '\n' + out("exec 2>&1; " + line.substr(2));
      }
      EXPECT_EQ(seen, shown);
    }
  }
};

TEST_F(Manual, Readme) { replay("README.md"); }
TEST_F(Manual, Guide) { replay("docs/guide.md"); }
TEST_F(Manual, Reconciling) { replay("docs/reconciling.md"); }
TEST_F(Manual, BloomFilters) { replay("docs/bloom.md"); }

TEST_F(Manual, Methods) { replay("docs/methods.md"); }

TEST_F(Manual, Recipes) {
  replay("docs/recipes.md");
  if (out("command -v python3").starts_with("status")) GTEST_SKIP() << "python3 is not installed";
  const std::string text = page("docs/recipes.md");
  EXPECT_EQ(out("python3 -", blocks(text, "python").at(0)), blocks(text, "text").at(0));
}

TEST_F(Manual, EachIdiomGivesWhatItReplaces) {
  // Two lines for each row of the guide's table.
  std::istringstream commands(
      piped_through(R"(sed -nE 's/\\\|/|/g; s/^\| `(.*)` \| `(hashcut .*)` \|$/\1\n\2/p')", page("docs/guide.md")));
  // `head` closes its pipe, and uniq pads its counts.
  auto words = [&](const std::string& command) {
    return out("set +o pipefail; export LC_ALL=C; " + command + " | awk '{$1=$1} 1'");
  };
  int rows = 0;
  for (std::string idiom, ours; std::getline(commands, idiom) && std::getline(commands, ours); ++rows) {
    const std::string wanted = words(idiom);
    EXPECT_NE(wanted, "") << idiom;
    EXPECT_EQ(words(ours), wanted) << ours;
  }
  EXPECT_GT(rows, 5);
}

TEST_F(Manual, LibraryExamplesBuildAgainstAnInstallation) {
  const std::string text = page("docs/library.md");
  const std::vector<std::string> programs = blocks(text, "cpp");
  const std::vector<std::string> outputs = blocks(text, "text");
  ASSERT_FALSE(programs.empty());
  ASSERT_EQ(programs.size(), outputs.size());
  folder.write("CMakeLists.txt", blocks(text, "cmake").at(0));
  folder.write("example.cpp", "");
  ASSERT_EQ(out(fmt::format("cmake --install '" HASHCUT_BINARY_DIR "' --prefix prefix >&2 && "
                            "cmake -B build -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" -DCMAKE_CXX_FLAGS={} "
                            "-DCMAKE_BUILD_WITH_INSTALL_RPATH=ON >&2",  // as if the example were installed too
                            sanitized ? "-fsanitize=address,undefined" : "")),
            "");
  for (size_t i = 0; i < programs.size(); ++i) {
    folder.write("example.cpp", programs[i]);
    EXPECT_EQ(out("cmake --build build --clean-first >&2 && build/example"), outputs[i]);
  }
  EXPECT_EQ(out("echo k | prefix/bin/hashcut count"), "1\tk\n");
  EXPECT_TRUE(fs::exists(folder.path("prefix/share/man/man1/hashcut.1")));
  EXPECT_FALSE(fs::exists(folder.path("prefix/include/hashcut/io")));
}

}  // namespace
}  // namespace hashcut::test
