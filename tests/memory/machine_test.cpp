#include "core/memory/machine.h"

#include <gtest/gtest.h>
#include <hashcut/base/resources.h>
#include <hashcut/memory/buffer.h>
#include <sched.h>

#include <cstring>
#include <future>

#include "tests/support/scratch.h"

namespace hashcut::test {
namespace {

TEST(Machine, HasNoLimitsWithoutCgroups) {
  const CgroupLimits limits = cgroup_limits(Scratch().path());
  EXPECT_EQ(limits.memory, UINT64_MAX);
  EXPECT_EQ(limits.cpus, UINT64_MAX);
}

TEST(Machine, TakesTheTightestAncestorInVersion2) {
  const Scratch root;
  root.write("proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
  root.write("proc/self/cgroup", "0::/team/job\n");
  root.write("sys/fs/cgroup/team/memory.max", "500000000\n");
  root.write("sys/fs/cgroup/team/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/team/job/memory.max", "max\n");
  root.write("sys/fs/cgroup/team/job/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/other/memory.max", "1000\n");
  EXPECT_EQ(cgroup_limits(root.path()).memory, 500000000);
  EXPECT_EQ(cgroup_limits(root.path()).cpus, 3);
  root.write("sys/fs/cgroup/memory.high", "400000000\n");
  EXPECT_EQ(cgroup_limits(root.path()).memory, 400000000);
}

TEST(Machine, ReadsTheSubtreeThatAVersion1ContainerMounts) {
  const Scratch root;
  root.write("proc/self/mountinfo",
             "41 30 0:31 /docker/abc /cg/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"
             "42 30 0:32 /docker/abc /cg/cpuset ro - cgroup cgroup rw,cpuset\n"
             "43 30 0:33 /docker/abc /cg/memory ro - cgroup cgroup rw,memory\n");
  root.write("proc/self/cgroup", "5:cpuset:/\n4:memory:/docker/abc/inner\n3:cpu,cpuacct:/docker/abc\n");
  root.write("cg/cpu/cpu.cfs_quota_us", "50000\n");
  root.write("cg/cpu/cpu.cfs_period_us", "100000\n");
  root.write("cg/memory/memory.limit_in_bytes", "9223372036854771712\n");
  root.write("cg/memory/inner/memory.limit_in_bytes", "268435456\n");
  EXPECT_EQ(cgroup_limits(root.path()).memory, 256 * mebibyte);
  EXPECT_EQ(cgroup_limits(root.path()).cpus, 1);
  root.write("cg/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cgroup_limits(root.path()).cpus, UINT64_MAX);
}

TEST(Machine, HeedsAffinity) {
  auto threads = std::async(std::launch::async, [] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    return sched_setaffinity(0, sizeof one, &one) == 0 ? default_threads() : 0;
  });
  EXPECT_EQ(threads.get(), 1);
}

TEST(Machine, RemembersThePeakResidentSize) {
  std::memset(Buffer(48 * mebibyte).data(), 1, 48 * mebibyte);
  EXPECT_GT(peak_resident_bytes(), 48 * mebibyte);
}

}  // namespace
}  // namespace hashcut::test
