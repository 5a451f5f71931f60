#pragma once

#include <hashcut/base/statistics.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace hashcut {

inline constexpr uint64_t kibibyte = 1024;
inline constexpr uint64_t mebibyte = 1024 * kibibyte;
inline constexpr uint64_t gibibyte = 1024 * mebibyte;
inline constexpr uint64_t least_memory = 16 * mebibyte;

enum class Strategy { automatic, bitmap, hash, sort };

struct Progress {
  std::string_view phase;  // "reading", "grouping", "sorting", ...; `done` restarts with each phase
  uint64_t done = 0;       // bytes
  uint64_t total = 0;      // bytes; 0 when unknown, as for a pipe
};

// What a job may use, and how its caller watches it. None of this changes an exact result.
struct Resources {
  std::optional<uint64_t> memory;  // bytes; default: 1 GiB, or half of what the machine allows if that is less
  unsigned threads = 0;            // 0: the CPUs that affinity and the cgroup allow; capped by oneTBB's limit
  std::string temp_dir;            // default: $TMPDIR, else /var/tmp
  Strategy strategy = Strategy::automatic;

  // Set it from any thread, and the job throws Error::Kind::cancelled after the chunk or bucket in hand.
  const std::atomic<bool>* cancel = nullptr;
  // Called from the job's threads, one at a time: when a phase starts, and then about ten times a second.
  std::function<void(const Progress&)> on_progress;
  // Called once, on the caller's thread, when the results are written but no file has been replaced yet. If it throws,
  // the job fails and none is. Notes may still be missing from the statistics.
  std::function<void(const Statistics&)> before_commit;

  // Bytes of temporary files; default: nine tenths of what `temp_dir` has free. A job that would need more reads its
  // files several times.
  std::optional<uint64_t> temp_limit;
};

}  // namespace hashcut
