#include "core/memory/machine.h"

#include <hashcut/base/resources.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <fstream>
#include <optional>
#include <sstream>

namespace hashcut {
namespace {

// "max", "-1" and a missing file all mean that there is no limit.
std::optional<uint64_t> read_limit(std::istream& file) {
  int64_t limit = 0;
  if (file >> limit && limit > 0) return limit;
  return std::nullopt;
}

bool in_list(const std::string& commas, const std::string& word) {
  return (',' + commas + ',').find(',' + word + ',') != std::string::npos;
}

// The process's group under a version 1 controller, or with no name under version 2.
std::optional<std::string> own_group(const std::string& root, const std::string& controller) {
  std::ifstream file(root + "/proc/self/cgroup");
  std::string id, controllers, group;
  while (std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, group)) {
    if (in_list(controllers, controller)) return group;
  }
  return std::nullopt;
}

void tighten(CgroupLimits& limits, const std::string& folder, const std::string& controller) {
  const auto open = [&](const char* name) { return std::ifstream(folder + '/' + name); };
  const auto limit_memory = [&](const char* name) {
    std::ifstream file = open(name);
    limits.memory = std::min(limits.memory, read_limit(file).value_or(UINT64_MAX));
  };
  const auto limit_cpus = [&](std::istream& quota_file, std::istream& period_file) {
    const auto quota = read_limit(quota_file);
    const auto period = read_limit(period_file);
    if (quota && period) limits.cpus = std::min(limits.cpus, (*quota + *period - 1) / *period);
  };
  if (controller == "memory") {
    limit_memory("memory.limit_in_bytes");
  } else if (controller == "cpu") {
    std::ifstream quota = open("cpu.cfs_quota_us");
    std::ifstream period = open("cpu.cfs_period_us");
    limit_cpus(quota, period);
  } else {
    limit_memory("memory.max");
    limit_memory("memory.high");
    std::ifstream both = open("cpu.max");
    limit_cpus(both, both);
  }
}

// A size from /proc/self/status, or 0.
uint64_t own_size(std::string_view name) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == name) return read_limit(status).value_or(0) * kibibyte;
  }
  return 0;
}

// How much more the process may map.
uint64_t room_to_map() {
  uint64_t room = UINT64_MAX;
  for (const auto& [resource, used] : {std::pair{RLIMIT_AS, "VmSize:"}, std::pair{RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    room = std::min<uint64_t>(room, limit.rlim_cur - std::min<uint64_t>(limit.rlim_cur, own_size(used)));
  }
  return room;
}

}  // namespace

CgroupLimits cgroup_limits(const std::string& root) {
  CgroupLimits limits;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const size_t dash = line.find(" - cgroup");
    if (dash == std::string::npos) continue;
    std::string unused, mounted_group, mount_point, type, options;
    std::istringstream(line) >> unused >> unused >> unused >> mounted_group >> mount_point;
    std::istringstream(line.substr(dash + 3)) >> type >> unused >> options;
    if (mounted_group == "/") mounted_group.clear();
    mount_point.insert(0, root);

    for (const std::string controller : {"", "cpu", "memory"}) {
      if (controller.empty() ? type != "cgroup2" : !in_list(options, controller)) continue;
      // A container mounts a subtree, whose top may be all that it can see.
      std::string group = own_group(root, controller).value_or("");
      group.erase(0, group.starts_with(mounted_group + '/') ? mounted_group.size() : group.size());
      for (; group.size() > 1; group.resize(group.rfind('/'))) tighten(limits, mount_point + group, controller);
      tighten(limits, mount_point, controller);
    }
  }
  return limits;
}

uint64_t default_memory() {
  const auto physical = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  // Rounded, so that the budget is the same on every run.
  const uint64_t mappable = room_to_map() / least_memory * least_memory;
  return std::clamp(std::min({physical, cgroup_limits().memory, mappable}) / 2, least_memory, gibibyte);
}

unsigned threads_with_room(uint64_t memory) {
  // A job maps more than it touches. A thread maps its stack, an arena of malloc's, and gaps that align its buffers.
  const uint64_t job = memory + memory / 2;
  constexpr uint64_t thread = (4 + 64 + 12) * mebibyte;
  const uint64_t room = room_to_map();
  return static_cast<unsigned>(std::min<uint64_t>(1 + (room - std::min(room, job)) / thread, UINT_MAX));
}

unsigned default_threads() {
  std::array<cpu_set_t, 8> allowed{};  // the kernel refuses a set that is smaller than its own
  const bool known = sched_getaffinity(0, sizeof allowed, allowed.data()) == 0;
  const long cpus = known ? CPU_COUNT_S(sizeof allowed, allowed.data()) : sysconf(_SC_NPROCESSORS_ONLN);
  return static_cast<unsigned>(std::min<uint64_t>(std::max(cpus, 1L), cgroup_limits().cpus));
}

uint64_t peak_resident_bytes() { return own_size("VmHWM:"); }

}  // namespace hashcut
