#include "core/io/listing.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <filesystem>

#include "tests/support/scratch.h"
#include "tests/support/thrown.h"

namespace hashcut::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

constexpr uint64_t plenty = 1 << 20;

TEST(Listing, SortsATreeByWholePathsAndKeepsTheOrderOfOperands) {
  const Scratch folder;
  for (const char* name : {"d/a/z", "d/é", "d/a.log", "d/B", "d/.hidden", "first"}) folder.write(name, "");
  std::vector<std::string> names;
  for (const ListedFile& file : list_files({folder.path("first"), folder.path("d/")}, plenty)) {
    names.push_back(file.path.substr(folder.path().size() + 1));
  }
  EXPECT_THAT(names, ElementsAre("first", "d/.hidden", "d/B", "d/a.log", "d/a/z", "d/é"));
}

TEST(Listing, FollowsLinksToFilesOnlyAndSkipsPipesInATree) {
  const Scratch folder;
  folder.write("outside", "12345");
  std::filesystem::create_directory(folder.path("d"));
  std::filesystem::create_symlink("../outside", folder.path("d/file"));
  std::filesystem::create_symlink("..", folder.path("d/cycle"));
  std::filesystem::create_symlink("nothing", folder.path("d/dangling"));
  ASSERT_EQ(mkfifo(folder.path("d/fifo").c_str(), 0600), 0);
  EXPECT_THAT(list_files({folder.path("d")}, plenty), ElementsAre(FieldsAre(folder.path("d/file"), true, 5)));
}

TEST(Listing, TrustsOnlyRealSizes) {
  const Scratch folder;
  const std::string empty = folder.write("empty", "");
  const std::string fifo = folder.path("fifo");
  ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
  EXPECT_THAT(list_files({empty, fifo, "-", "/proc/self/status"}, plenty),
              ElementsAre(FieldsAre(empty, true, 0), FieldsAre(fifo, false, 0), FieldsAre("-", false, 0),
                          FieldsAre("/proc/self/status", false, 0)));
}

TEST(Listing, NamesAMissingFile) {
  EXPECT_THAT(thrown_by([] { list_files({"no-such.log"}, plenty); }), HasSubstr("no-such.log: No such file"));
}

TEST(Listing, StaysInsideItsMemory) {
  const Scratch folder;
  for (int i = 0; i < 1000; ++i) folder.write(fmt::format("access.log.{}", i), "");
  const auto files = list_files({folder.path()}, plenty);
  EXPECT_EQ(files.size(), 1000);
  EXPECT_NO_THROW(list_files({folder.path()}, listing_memory(files)));
  EXPECT_THAT(thrown_by([&] { list_files({folder.path()}, listing_memory(files) - 1); }), HasSubstr("--memory"));
}

}  // namespace
}  // namespace hashcut::test
