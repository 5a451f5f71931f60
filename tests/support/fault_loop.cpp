#include "tests/support/fault_loop.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <hashcut/base/error.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>
#include <optional>
#include <utility>

#include "tests/support/scratch.h"
#include "tests/support/watched_system.h"

namespace hashcut::test {

namespace {

namespace fs = std::filesystem;

// The bytes of each file by its path; a folder has none.
using Snapshot = std::map<std::string, std::optional<std::string>>;

Snapshot snapshot_of(const std::string& folder) {
  Snapshot snapshot;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    snapshot[entry.path()] = entry.is_directory() ? std::nullopt : std::optional(read_file(entry.path()));
  }
  return snapshot;
}

void restore(const std::string& folder, const Snapshot& snapshot) {
  fs::remove_all(folder);
  fs::create_directory(folder);
  for (const auto& [path, bytes] : snapshot) bytes ? write_file(path, *bytes) : void(fs::create_directory(path));
}

bool is_directory(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode);
}

struct Fault {
  std::string call;
  uint64_t place = 0;  // among the calls of that name
  int cause = 0;
  bool lasting = false;
};

class Loop {
 public:
  Loop(const std::function<void()>& task, const std::string& target, const std::string& temp)
      : task_(task), target_(target), temp_(temp), before_(snapshot_of(target)) {
    const WatchedSystem counter([&](std::string_view call, int) { return ++calls[std::string(call)], 0; });
    task_();
    after_ = snapshot_of(target_);
    descriptors_ = names_in("/proc/self/fd").size();
  }

  void inject(const Fault& fault) {
    uint64_t seen = 0;
    bool struck = false, data_in_doubt = false;
    restore(target_, before_);
    const WatchedSystem system([&](std::string_view call, int descriptor) {
      if (call != fault.call || seen++ < fault.place || (struck && !fault.lasting)) return 0;
      data_in_doubt |= call == "fsync" && !is_directory(descriptor);
      struck = true;
      return fault.cause;
    });
    const std::optional<std::string> message = attempt();
    report.faults += struck ? 1 : 0;

    const std::string name = fmt::format("{} {} failed {} with {}", fault.call, fault.place,
                                         fault.lasting ? "for good" : "once", std::strerror(fault.cause));
    const Snapshot now = snapshot_of(target_);
    if (message) {
      demand(message->find(std::strerror(fault.cause)) != std::string::npos, name, "the message is: " + *message);
      demand(now == before_, name, "the target changed: " + *message);
    } else {
      demand(now == after_, name, "the job succeeded with another result");
      demand(!data_in_doubt, name, "the job succeeded");
    }
    demand(names_in(temp_).empty(), name, "a temporary file is left");
    const size_t descriptors = names_in("/proc/self/fd").size();
    demand(std::exchange(descriptors_, descriptors) == descriptors, name, "a descriptor is left open");
  }

  void interrupt_and_shorten() {
    restore(target_, before_);
    uint64_t seen = 0;
    WatchedSystem system([&](std::string_view call, int) {
      const bool interruptible = call.ends_with("read") || call.ends_with("write") || call == "open" || call == "flock";
      return interruptible && seen++ % 3 == 0 ? EINTR : 0;
    });
    system.short_transfers = true;
    const std::optional<std::string> message = attempt();
    demand(!message && snapshot_of(target_) == after_, "short transfers and EINTR", message.value_or("another result"));
  }

  std::map<std::string, uint64_t> calls;
  FaultReport report;

 private:
  std::optional<std::string> attempt() {
    try {
      task_();
      return std::nullopt;
    } catch (const Error& error) {
      return error.what();
    }
  }

  void demand(bool holds, const std::string& fault, const std::string& breach) {
    if (!holds) report.breaches.push_back(fault + ": " + breach);
  }

  const std::function<void()>& task_;
  std::string target_, temp_;
  Snapshot before_, after_;
  size_t descriptors_ = 0;
};

}  // namespace

FaultReport run_fault_loop(const std::function<void()>& task, const std::string& target, const std::string& temp,
                           uint64_t places) {
  Loop loop(task, target, temp);
  size_t turn = 0;
  for (const auto& [call, count] : loop.calls) {
    const uint64_t steps = std::min(count, places);
    for (uint64_t step = 0; step < steps && loop.report.breaches.size() < 5; ++step) {
      const uint64_t place = steps == 1 ? count / 2 : step * (count - 1) / (steps - 1);
      const int causes[] = {EIO, ENOSPC, EMFILE};
      for (const bool lasting : {false, true}) loop.inject({call, place, causes[turn++ % 3], lasting});
    }
  }
  loop.interrupt_and_shorten();
  return loop.report;
}

}  // namespace hashcut::test
