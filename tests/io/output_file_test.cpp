#include "core/io/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <future>

#include "core/io/file.h"
#include "tests/support/fault_loop.h"
#include "tests/support/program.h"
#include "tests/support/random.h"
#include "tests/support/thrown.h"
#include "tests/support/watched_system.h"

namespace hashcut::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

void put(const std::string& path, std::string_view text) {
  OutputFile output(path);
  output.write(text);
  output.commit();
}

TEST(OutputFile, ShowsNothingBeforeItIsCommitted) {
  const Scratch folder;
  OutputFile output(folder.write("out", "old"));
  output.write("new");
  OutputFile(folder.path("abandoned")).write("lost");
  EXPECT_THAT(folder.names(), ElementsAre("out"));
  EXPECT_EQ(folder.read("out"), "old");
  output.commit();
  EXPECT_THAT(folder.names(), ElementsAre("out"));
  EXPECT_EQ(folder.read("out"), "new");
}

TEST(OutputFile, KeepsTheOldModeOrHeedsTheUmask) {
  const Scratch folder;
  fs::permissions(folder.write("old", ""), fs::perms(0642));
  const mode_t before = umask(027);
  put(folder.path("old"), "x");
  put(folder.path("new"), "x");
  umask(before);
  EXPECT_EQ(fs::status(folder.path("old")).permissions(), fs::perms(0642));
  EXPECT_EQ(fs::status(folder.path("new")).permissions(), fs::perms(0640));
}

TEST(OutputFile, RespectsWriteProtection) {
  // Root may write any file, so the kernel's answer is given here.
  struct Protecting : System {
    Protecting() { replace_system_calls(this); }
    ~Protecting() override { replace_system_calls(nullptr); }
    int access(const char* path, int mode) override {
      errno = EACCES;
      return geteuid() == 0 ? -1 : System::access(path, mode);
    }
  } system;
  const Scratch folder;
  fs::permissions(folder.write("out", "old"), fs::perms(0444));
  EXPECT_THAT(thrown_by([&] { put(folder.path("out"), "new"); }), HasSubstr("Permission denied"));
  EXPECT_EQ(folder.read("out"), "old");
}

TEST(OutputFile, FollowsLinksEvenToNothing) {
  const Scratch folder;
  fs::create_directory(folder.path("d"));
  fs::create_symlink("d/second", folder.path("first"));
  fs::create_symlink("../target", folder.path("d/second"));
  for (const char* text : {"created", "replaced"}) {
    put(folder.path("first"), text);
    EXPECT_EQ(folder.read("target"), text);
    EXPECT_TRUE(fs::is_symlink(folder.path("first")));
  }
}

TEST(OutputFile, WritesToAFifo) {
  const Scratch folder;
  ASSERT_EQ(mkfifo(folder.path("fifo").c_str(), 0600), 0);
  auto read = std::async(std::launch::async, [&] { return run_shell(folder, "cat fifo").out; });
  put(folder.path("fifo"), "text");
  EXPECT_EQ(read.get(), "text");
  EXPECT_TRUE(fs::is_fifo(folder.path("fifo")));
}

TEST(OutputFile, ContinuesTheFileBehindADescriptorLink) {
  const Scratch folder;
  const File log = File::open(folder.path("log"), O_CREAT | O_WRONLY);
  const std::string number = std::to_string(log.descriptor());
  log.write("1");
  put("/dev/fd/" + number, "2");
  log.write("3");
  put("/proc/" + std::to_string(getpid()) + "/fd/" + number, "4");
  EXPECT_EQ(folder.read("log"), "1234");
}

TEST(OutputFile, RefusesAnImpossiblePathAtOnce) {
  const Scratch folder;
  fs::create_symlink("loop", folder.path("loop"));
  for (const std::string& path : {folder.path(), folder.path("no/such"), folder.path("new/"), folder.path("loop"),
                                  folder.path(std::string(300, 'x')), std::string(), std::string("/dev/fd/999")}) {
    EXPECT_THAT(thrown_by([&] { const OutputFile output(path); }), testing::StartsWith("cannot ")) << path;
  }
}

TEST(OutputFile, UsesAHiddenNameWhereItMust) {
  const Scratch folder;
  const std::string path = folder.write("out", "old");
  int refusal = 0;
  const WatchedSystem system(
      [&](std::string_view call, int) { return call == "open" ? std::exchange(refusal, 0) : 0; });
  for (const bool commit : {false, true}) {
    refusal = EOPNOTSUPP;
    EXPECT_THAT(folder.names(), ElementsAre("out"));
    OutputFile output(path);
    output.write("new");
    EXPECT_THAT(folder.names(), ElementsAre(testing::StartsWith(".hashcut-"), "out"));
    if (commit) output.commit();
    EXPECT_EQ(folder.read("out"), commit ? "new" : "old");
  }
  EXPECT_THAT(folder.names(), ElementsAre("out"));
}

TEST(OutputFile, CompressesByName) {
  const Scratch folder;
  Random random(1);
  std::string noise(300'000, '\0');
  for (char& byte : noise) byte = static_cast<char>(random.next());
  const std::string lines = piped_through("seq 200000", "");
  for (const auto& [name, unpack] : {std::pair{"out.gz", "gzip -d"}, std::pair{"out.zst", "zstd -d"}}) {
    put(folder.path(name), "");
    EXPECT_EQ(piped_through(unpack, folder.read(name)), "");
    OutputFile output(folder.path(name));
    for (const std::string& piece : {std::string("a"), noise, std::string(), lines}) output.write(piece);
    output.commit();
    EXPECT_TRUE(piped_through(unpack, folder.read(name)) == fmt::format("a{}{}", noise, lines)) << name;
    EXPECT_LT(folder.read(name).size(), noise.size() + lines.size() / 2);
  }
}

TEST(OutputFile, IsWholeOrAbsentWhicheverCallFails) {
  for (const char* name : {"old", "new", "new.gz", "new.zst"}) {
    const Scratch folder;
    const Scratch temp;
    folder.write("old", "before");
    const FaultReport report = run_fault_loop([&] { put(folder.path(name), "after"); }, folder.path(), temp.path(), 10);
    EXPECT_GT(report.faults, 10);
    EXPECT_THAT(report.breaches, IsEmpty()) << name;
  }
}

}  // namespace
}  // namespace hashcut::test
