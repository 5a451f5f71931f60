// Signals, logs that change while they are read, and a machine that says no.
#include <fcntl.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <hashcut/jobs/distinct.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "core/io/file.h"
#include "tests/support/example.h"
#include "tests/support/thrown.h"
#include "tests/support/trial.h"
#include "tests/support/watched_system.h"

namespace hashcut::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Surroundings : public Example {
 protected:
  void SetUp() override {
    out("mkdir temp target; echo old >target/out; seq -f 'a line that takes up some room, number %.0f' 400000 >log");
    options.input.paths = {folder.path("log")};
    options.resources = {.memory = least_memory, .temp_dir = folder.path("temp")};
  }

  void expect_nothing_changed() {
    EXPECT_EQ(folder.read("target/out"), "old\n");
    EXPECT_THAT(names_in(folder.path("target")), ElementsAre("out"));
    EXPECT_THAT(names_in(folder.path("temp")), IsEmpty());
  }

  // Runs `distinct`, and calls `change` once, when it has begun to read.
  std::string distinct_while(const std::function<void()>& change, int at_read = 5) {
    int reads = 0;
    const WatchedSystem system([&](std::string_view call, int) {
      if (call.ends_with("read") && ++reads == at_read) change();
      return 0;
    });
    try {
      distinct(options, Output::to_file(folder.path("target/out")));
      return folder.read("target/out");
    } catch (const Error& error) {
      return error.what();
    }
  }

  // Root may read and write anything, unless it gives up that power.
  static std::string powerless() { return geteuid() == 0 ? "setpriv --bounding-set=-all --inh-caps=-all " : ""; }

  DistinctOptions options;
};

TEST_F(Surroundings, ASignalInMidJobLeavesNothing) {
  const std::string log = folder.read("log");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGKILL}) {
    for (const char* command : {"distinct -o target/out", "bloom build -o target/out", "split -n 3 -o target/parts"}) {
      if (signal == SIGKILL && command[0] == 's') continue;  // a folder cannot be made without a name
      Process job(folder, {"sh", "-c", std::string("exec hashcut ") + command + " -m 16M -T temp"});
      ASSERT_TRUE(job.feed(log));
      kill(job.id(), signal);
      EXPECT_EQ(job.finish().status, 128 + signal) << command;
      expect_nothing_changed();
    }
  }
}

TEST_F(Surroundings, AClosedPipeEndsTheJobQuietly) {
  for (const std::string command : {"distinct", "count", "filter --not-in /dev/null"}) {
    for (const std::string trap : {"", "trap '' PIPE; "}) {
      EXPECT_EQ(out(fmt::format("{}(hashcut {} -m 16M -T temp log || true) | head -n 1 | wc -l", trap, command)),
                "1\n");
      EXPECT_EQ(err, "");
    }
  }
  expect_nothing_changed();
}

TEST_F(Surroundings, ALimitOnFileSizeIsAnError) {
  EXPECT_THAT(refusal(1, "ulimit -f 64; hashcut distinct -m 16M -T temp log -o target/out"), HasSubstr("--temp-dir"));
  EXPECT_THAT(refusal(1, "ulimit -f 64; hashcut distinct -m 1G log -o target/out"), HasSubstr("target/out"));
  EXPECT_THAT(refusal(1, "hashcut distinct log >/dev/full"), HasSubstr("space"));
  expect_nothing_changed();
}

TEST_F(Surroundings, AGrowingLogIsReadToItsFirstLength) {
  const std::string before = folder.read("log");
  EXPECT_EQ(difference(distinct_while([&] { std::ofstream(folder.path("log"), std::ios::app) << "late\n"; }), before),
            "");
}

TEST_F(Surroundings, ATruncatedLogIsAnError) {
  EXPECT_THAT(distinct_while([&] { fs::resize_file(folder.path("log"), 1000); }).substr(0, 500),
              HasSubstr(folder.path("log")));
  expect_nothing_changed();
}

TEST_F(Surroundings, ARotatedLogIsNeverMixedWithItsSuccessor) {
  const std::string before = folder.read("log");
  const std::string result = distinct_while([&] {
    fs::rename(folder.path("log"), folder.path("log.1"));
    folder.write("log", std::string(before.size(), '\n'));
  });
  if (result != before) {
    EXPECT_THAT(result.substr(0, 500), HasSubstr(folder.path("log")));
  }
}

TEST_F(Surroundings, AnUnreadableFileAmongManyIsAnError) {
  out("mkdir logs; for i in 1 2 3; do echo $i >logs/$i; done; chmod 0 logs/2");
  EXPECT_THAT(refusal(1, powerless() + "hashcut distinct logs -o target/out"), HasSubstr("logs/2"));
  EXPECT_THAT(refusal(1, "hashcut distinct log missing log -o target/out"), HasSubstr("missing"));
  expect_nothing_changed();
}

TEST_F(Surroundings, ABadTemporaryDirectoryMattersOnlyToAJobThatSpills) {
  out("chmod 500 temp");
  for (const std::string temp : {"temp", "missing", "log"}) {
    EXPECT_THAT(refusal(1, powerless() + "hashcut count -m 16M log -o target/out -T " + temp),
                AllOf(HasSubstr(temp), HasSubstr("--temp-dir")));
    EXPECT_EQ(out(powerless() + "hashcut count --total -m 1G log -T " + temp), "400000\n");
  }
  expect_nothing_changed();
}

TEST_F(Surroundings, ThirtyTwoDescriptorsAreEnough) {
  out("mkdir many; split -n l/100 log many/; gzip -1 many/b?");
  const std::string limited = "ulimit -n 32; hashcut ";
  EXPECT_EQ(out(limited + "distinct -t 64 -m 16M many | cmp - log"), "");
  EXPECT_EQ(out(limited + "distinct -t 64 -m 1G --rows many | cmp - log"), "");
  EXPECT_EQ(out(limited + "intersect -t 64 --total many/[ab]?*"), "0\n");
  EXPECT_EQ(out(limited + "split -n 200 -t 64 -m 16M -o parts many; cat parts/* | wc -l"), "400000\n");
}

TEST_F(Surroundings, TheDefaultBudgetRespectsLimitsOnAddressSpace) {
  if (sanitized) GTEST_SKIP() << "a sanitizer maps terabytes";
  for (const std::string limit : {"-v 120000", "-v 500000", "-d 60000", "-d 400000"}) {
    EXPECT_EQ(out("ulimit " + limit + "; echo a | hashcut distinct"), "a\n");
    EXPECT_EQ(out("ulimit " + limit + "; cat log log log | hashcut count -t 64 -T temp | wc -l"), "400000\n") << limit;
  }
}

TEST_F(Surroundings, AThreadThatCannotStartMeansFewerThreads) {
  if (sanitized) GTEST_SKIP() << "a sanitizer needs a thread of its own";
  // The limit does not bind root.
  const std::string alone = fmt::format("{}prlimit --nproc=1 ./program ", geteuid() == 0 ? "setpriv --reuid=1 " : "");
  out("cp $(command -v hashcut) program; chmod -R a+rwX .");
  EXPECT_THAT(out(alone + "distinct -t 4 log --stats-json - | tail -n 1"), HasSubstr("\"threads\":1,"));
  EXPECT_EQ(out(alone + "gen ints -n 1e6 -t 4 | wc -l"), "1000000\n");
  EXPECT_EQ(out(alone + "split -n 2 -t 4 -o parts log && cat parts/* | wc -l"), "400000\n");
}

TEST_F(Surroundings, SpillFilesArePrivateAndNameless) {
  const mode_t mask = umask(0);
  int spills = 0;
  const WatchedSystem system([&](std::string_view call, int descriptor) {
    struct stat status{};
    if (!call.ends_with("write") || fstat(descriptor, &status) != 0) return 0;
    ++spills;
    EXPECT_EQ(status.st_mode & 0077, 0);
    EXPECT_EQ(status.st_nlink, 0);
    EXPECT_EQ(fcntl(descriptor, F_GETFD), FD_CLOEXEC);
    return 0;
  });
  EXPECT_EQ(distinct(options, Output()).results, 400000);
  EXPECT_GT(spills, 0);
  umask(mask);
}

TEST_F(Surroundings, TemporarySpaceFollowsTheDistinctKeys) {
  options.input.paths.assign(20, folder.path("log"));
  const Statistics statistics = distinct(options, Output());
  EXPECT_EQ(statistics.results, 400000);
  EXPECT_LT(statistics.peak_temp_bytes, 8 * fs::file_size(folder.path("log")));
  EXPECT_EQ(out("head -n 5000000 < <(yes) | hashcut top -m 16M -T missing"), "5000000\ty\n");
}

TEST_F(Surroundings, AGrowingLogIsReadToItsFirstLengthHoweverItIsStored) {
  const std::string before = folder.read("log");
  for (const std::string pack : {"gzip -1", "iconv -t UTF-16"}) {
    out(fmt::format("{0} <log >packed; echo late | {0} >more", pack));
    options.input.paths = {folder.path("packed")};
    const auto grow = [&] { std::ofstream(folder.path("packed"), std::ios::app) << folder.read("more"); };
    EXPECT_EQ(difference(distinct_while(grow, 9), before), "") << pack;
  }
}

// The pipes here never end, so a job that waited for them would not either.
TEST_F(Surroundings, APipeIsRefusedAtItsFirstBadLine) {
  for (const std::string job : {"distinct --rows --int", "compare --int - log"}) {
    EXPECT_THAT(refusal(1, "ulimit -f 100000; hashcut " + job + " -T temp < <(yes bad)"),
                HasSubstr("standard input:1"));
  }
}

TEST_F(Surroundings, AQuietPipeDelaysNoErrorAndNoCancel) {
  out("mkfifo quiet unopened");
  const File writer = File::open(folder.path("quiet"), O_RDWR);
  for (const std::string job : {"once --int -t 1", "once --int -t 2", "filter --int --in /dev/null -t 2"}) {
    writer.write("1\nbad\n");
    EXPECT_THAT(refusal(1, "hashcut " + job + " quiet"), HasSubstr("quiet:2"));
  }
  for (const char* pipe : {"quiet", "unopened"}) {
    std::atomic<bool> cancel = false;
    options.input.paths = {folder.path(pipe)};
    options.resources.cancel = &cancel;
    const std::jthread canceller([&] { std::this_thread::sleep_for(std::chrono::milliseconds(100)), cancel = true; });
    EXPECT_THAT(thrown_by([&] { distinct(options, Output()); }, Error::Kind::cancelled), HasSubstr("cancelled"));
  }
}

}  // namespace
}  // namespace hashcut::test
