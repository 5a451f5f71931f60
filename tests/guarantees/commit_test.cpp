// A command either fails and changes no file, or succeeds; and what it cannot write, it refuses before it reads.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <hashcut/jobs/bloom.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <csignal>

#include "core/io/file.h"
#include "tests/support/example.h"
#include "tests/support/fault_loop.h"

namespace hashcut::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Commit : public Example {
 protected:
  void SetUp() override {
    out("mkdir to; seq 3 >in; echo old >to/out; echo 1 | hashcut bloom build --counting --capacity 1e6 -o to/filter");
    before_ = files();
  }

  std::string files() { return out("find to | sort; find to -type f | sort | xargs cksum"); }
  void expect_nothing_changed() { EXPECT_EQ(files(), before_); }

  // Runs `script` with mounts of its own.
  static std::string apart(const std::string& script) { return fmt::format("unshare -rm bash -c '{}'", script); }

  static constexpr const char* writers[] = {"distinct in -o to/out",
                                            "distinct --total in -o to/out",
                                            "intersect --approx in in -o to/new",
                                            "bloom build in -o to/out",
                                            "bloom add to/filter in",
                                            "bloom add to/filter --print-new in -o to/out",
                                            "bloom remove to/filter in",
                                            "bloom merge -o to/out to/filter",
                                            "split -n 2 in -o to/parts",
                                            "split -n 2 --counts in -o to/parts"};

 private:
  std::string before_;
};

TEST_F(Commit, ANameThatPromisesAnotherFormatIsRefused) {
  for (const std::string name : {"a.xz", "a.BZ2", "a.Z", "a.tar.gz", "a.tgz", "a.gz.zst", "a.Parquet", "a.svg"}) {
    for (const std::string command : {"count -o", "count --total -o", "count --stats-json", "gen ints -n 1 -o",
                                      "bloom build -o", "bloom merge to/filter -o"}) {
      EXPECT_THAT(refusal(2, fmt::format("hashcut {} to/{}", command, name)),
                  AllOf(HasSubstr(name), HasSubstr(".zst")));
    }
  }
  EXPECT_THAT(refusal(2, "hashcut compare in in --plot to/a.PNG"), HasSubstr(".svg"));
  EXPECT_THAT(refusal(2, "hashcut bench --plot to/a.pdf -- top in"), HasSubstr(".svg"));
  EXPECT_THAT(refusal(2, "hashcut split -n 2 in -o to/parts.zip/"), HasSubstr("plain"));
  expect_nothing_changed();
}

TEST_F(Commit, OtherNamesGetWhatTheyPromise) {
  EXPECT_EQ(out("hashcut distinct in -o a.GZ && gzip -dc <a.GZ"), "1\n2\n3\n");
  EXPECT_EQ(out("hashcut distinct in -o a.csv.zstd && zstd -dc <a.csv.zstd"), "1\n2\n3\n");
  EXPECT_EQ(out("mkdir d.zip; for name in d.zip/xz a.xz.txt a.z a.; do hashcut top -n 1 in -o $name; cat $name; done"),
            "1\t1\n1\t1\n1\t1\n1\t1\n");
  EXPECT_THAT(out("hashcut compare in in --plot a.svgz >/dev/null && gzip -dc <a.svgz"), HasSubstr("<svg"));
}

TEST_F(Commit, AFilterKeepsTheNameThatItHas) {
  EXPECT_EQ(out("cp to/filter f.xz && hashcut bloom add f.xz in && hashcut bloom merge -o f.xz f.xz to/filter &&"
                "echo 3 | hashcut bloom remove f.xz && hashcut bloom query f.xz in"),
            "1\n2\n");
}

TEST_F(Commit, StatisticsThatCannotBeWrittenChangeNothing) {
  for (const std::string command : writers) {
    EXPECT_THAT(refusal(1, "hashcut " + command + " --stats-json /dev/full"), HasSubstr("/dev/full"));
    expect_nothing_changed();
  }
}

TEST_F(Commit, AReportThatCannotBePrintedLeavesNoPlot) {
  EXPECT_THAT(refusal(1, "hashcut compare in in --plot to/out >/dev/full"), HasSubstr("space"));
  expect_nothing_changed();
}

TEST_F(Commit, AFileIsWrittenEvenIfNobodyReadsTheReport) {
  const std::string unread = "exec > >(true) 3>&1; wait $!; hashcut ";
  EXPECT_EQ(out(unread + "distinct in -o a --stats-json -"), "");
  EXPECT_EQ(out(unread + "compare in in --plot b"), "");
  EXPECT_EQ(out(unread + "bench -m 16M --runs 1 --plot c -- top in"), "");
  EXPECT_EQ(out("cat a; grep -l '<svg' b c"), "1\n2\n3\nb\nc\n");
}

TEST_F(Commit, ASignalAfterAFileAppearedIsTooLate) {
  for (const std::string command : {"distinct in -o", "bloom build in -o", "gen ints -n 9 -o", "split -n 2 in -o"}) {
    for (const int signal : {SIGTERM, SIGINT, SIGHUP}) {
      const Scratch target;
      const File changes(inotify_init(), "changes");
      // The directory of `split` is made under another name first.
      inotify_add_watch(changes.descriptor(), target.path().c_str(), command[0] == 's' ? IN_MOVED_TO : IN_CREATE);
      Process job(folder, {"sh", "-c", fmt::format("exec hashcut {} {}", command, target.path("new"))});
      char event[1024];
      changes.read_some(event, sizeof event);
      kill(job.id(), signal);
      EXPECT_EQ(job.finish().status, 0) << command;
      EXPECT_THAT(target.names(), ElementsAre("new"));
    }
  }
}

TEST_F(Commit, KeysThatWereNotPrintedAreNotSaved) {
  const std::string add = "hashcut bloom add to/filter --print-new ";
  EXPECT_THAT(refusal(1, add + "in >/dev/full"), HasSubstr("space"));
  EXPECT_THAT(refusal(1, add + "in -o /dev/full"), HasSubstr("space"));
  EXPECT_THAT(refusal(1, add + "in --total >/dev/full"), HasSubstr("space"));
  EXPECT_THAT(refusal(1, "seq 500000 | " + add + "| head -n 1 >/dev/null"), HasSubstr("unchanged"));
  EXPECT_THAT(refusal(1, add + "in | true"), HasSubstr("unchanged"));
  EXPECT_THAT(refusal(2, add + "in -o to/filter"), HasSubstr("overwrite"));
  expect_nothing_changed();
  EXPECT_EQ(out(add + "in | cat"), "2\n3\n");
  EXPECT_EQ(out(add + "in | cat"), "");
}

TEST_F(Commit, KeysThatWouldOverfillAreNotPrinted) {
  out("hashcut bloom build --capacity 10 -o small /dev/null");
  EXPECT_THAT(refusal(1, "seq 10000 | hashcut bloom add small --print-new"), HasSubstr("--overfill"));
}

TEST_F(Commit, TheReaderOfNewKeysMayAddToTheSameFilter) {
  EXPECT_EQ(out("seq 2 100000 | hashcut bloom add to/filter --print-new |"
                "{ read -r _; timeout 60 hashcut bloom add to/filter; }"),
            "");
}

TEST_F(Commit, NewKeysAndTheirFilterChangeTogetherWhicheverCallFails) {
  const Scratch temp;
  BloomAddOptions options;
  options.filter = folder.path("to/filter");
  options.input.paths = {folder.path("in")};
  for (const char* name : {"to/out", "to/new"}) {
    out("hashcut bloom build --capacity 100 -o to/filter /dev/null");
    const FaultReport report = run_fault_loop([&] { bloom_add_new(options, Output::to_file(folder.path(name))); },
                                              folder.path("to"), temp.path(), 100);
    EXPECT_GT(report.faults, 20);
    EXPECT_THAT(report.breaches, testing::IsEmpty());
  }
}

TEST_F(Commit, AMountPointIsRefusedBeforeTheInputIsRead) {
  if (out(apart("mount --bind in in")).starts_with("status")) GTEST_SKIP() << err;
  out("mkdir empty");
  for (const std::string command : {"distinct -o to/out", "bloom build -o to/out", "bloom add to/filter",
                                    "top --stats-json to/out", "split -n 2 -o empty"}) {
    const std::string mounts = "for name in to/out to/filter empty; do mount --bind $name $name; done; ";
    EXPECT_THAT(refusal(1, apart(fmt::format("{}timeout 60 hashcut {} < <(yes)", mounts, command))),
                HasSubstr("mount point"));
  }
  expect_nothing_changed();
}

TEST_F(Commit, AnotherUsersFileInAStickyDirectoryIsRefusedBeforeTheInputIsRead) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can make another user's file";
  out("chown 1 to to/out; chmod 1777 to; chmod 666 to/out");
  EXPECT_THAT(refusal(1, "setpriv --bounding-set=-all --inh-caps=-all timeout 60 hashcut top -o to/out < <(yes)"),
              HasSubstr("sticky"));
  EXPECT_EQ(out("hashcut distinct in -o to/out; cat to/out"), "1\n2\n3\n");
}

TEST_F(Commit, FilesAreWrittenWithoutProc) {
  if (sanitized || out(apart("mount -t tmpfs none /proc")).starts_with("status")) GTEST_SKIP() << err;
  EXPECT_EQ(out(apart("mount -t tmpfs none /proc; hashcut distinct in -o to/out --stats-json to/new && cat to/out")),
            "1\n2\n3\n");
  EXPECT_THAT(names_in(folder.path("to")), ElementsAre("filter", "new", "out"));
}

}  // namespace
}  // namespace hashcut::test
