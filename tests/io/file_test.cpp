#include "core/io/file.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <future>

#include "tests/support/scratch.h"
#include "tests/support/thrown.h"
#include "tests/support/watched_system.h"

namespace hashcut::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(File, CompletesShortAndInterruptedTransfers) {
  const Scratch folder;
  const std::string path = folder.path("f");
  int calls = 0;
  WatchedSystem system([&](std::string_view, int) { return ++calls % 2 == 1 ? EINTR : 0; });
  system.short_transfers = true;
  const File file = File::open(path, O_CREAT | O_RDWR);
  file.write("0123456789");
  file.write_at("abcdef", 7);
  std::string read(20, '.');
  EXPECT_EQ(file.read_at(read.data(), read.size(), 2), 11);
  EXPECT_EQ(read, "23456abcdef.........");
}

TEST(File, WaitsOnANonBlockingPipe) {
  int ends[2];
  ASSERT_EQ(pipe2(ends, O_NONBLOCK), 0);
  const File reader(ends[0], "reader");
  auto writing = std::async(std::launch::async, [&] { File(ends[1], "writer").write(std::string(1'000'000, 'x')); });
  size_t total = 0;
  std::string piece(5000, '\0');
  while (const size_t got = reader.read_some(piece.data(), piece.size())) total += got;
  writing.get();
  EXPECT_EQ(total, 1'000'000);
}

TEST(File, NamesItselfSafelyInErrors) {
  EXPECT_EQ(thrown_by([] { File::open("no\x1bsuch", O_RDONLY); }),
            R"(cannot open no\x1bsuch: No such file or directory; check the path)");
}

TEST(File, TellsAClosedPipeFromAFailure) {
  const WatchedSystem system([](std::string_view, int) { return EPIPE; });
  EXPECT_THAT(thrown_by([] { File::borrow(1, "out").write("x"); }, Error::Kind::closed_pipe), HasSubstr("out"));
}

TEST(File, LeavesABorrowedDescriptorOpen) {
  const File owner = File::open("/dev/null", O_RDONLY);
  File::borrow(owner.descriptor(), "closed").close();
  File replaced = File::borrow(owner.descriptor(), "replaced");
  replaced = File();
  EXPECT_TRUE(S_ISCHR(owner.status().st_mode));
}

TEST(TemporaryFile, HasNoNameWithOrWithoutTheKernelsHelp) {
  for (int refusal : {0, EOPNOTSUPP}) {
    const Scratch folder;
    const WatchedSystem system([&](std::string_view, int) { return std::exchange(refusal, 0); });
    const File file = File::temporary(folder.path());
    file.write("spilled");
    EXPECT_EQ(read_file(file.descriptor_path()), "spilled");
    EXPECT_THAT(folder.names(), IsEmpty());
  }
}

TEST(TemporaryFile, FailsWithItsDirectoryAndTheOption) {
  const Scratch folder;
  const auto says_where = AllOf(HasSubstr(folder.path()), HasSubstr("--temp-dir"));
  EXPECT_THAT(thrown_by([&] { File::temporary(folder.path("missing")); }), says_where);
  const File file = File::temporary(folder.path());
  const WatchedSystem system([](std::string_view call, int) { return call == "pwrite" ? ENOSPC : 0; });
  EXPECT_THAT(thrown_by([&] { file.write_at("x", 0); }), AllOf(says_where, HasSubstr("No space")));
}

}  // namespace
}  // namespace hashcut::test
