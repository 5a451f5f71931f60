// Many questions about one input, which is read once.
#pragma once

#include <hashcut/jobs/count.h>
#include <hashcut/jobs/distinct.h>

#include <variant>

namespace hashcut {

inline constexpr size_t most_jobs = 256;

// For `once`, `at_most` and `at_least`: the keys that occur that often.
struct OccurrenceOptions : DistinctOptions {
  uint64_t least = 1;
  uint64_t most = UINT64_MAX;
};

struct BatchJob {
  // Its paths and resources are not used. How bytes become records (`raw`, `nul_terminated`, `encoding`, `binary` and
  // `json_records`) must be the same in all jobs.
  using Question = std::variant<TopOptions, CountOptions, DistinctOptions, OccurrenceOptions>;

  Question question;
  Output output;
  std::string name;  // starts its errors and notes

  // Called on the caller's thread, before its first result and after its last.
  std::function<void()> on_start;
  std::function<void(uint64_t results)> on_finish;
};

struct BatchOptions {
  std::vector<std::string> paths;  // as for an Operand
  std::vector<BatchJob> jobs;      // 1 to most_jobs
  Resources resources;             // for all jobs together
};

// Each job gives what it would give alone, one after another. If one fails, no file is replaced. The input is read
// again only for a job with `rows`, or to keep within Resources::temp_limit.
Statistics batch(const BatchOptions& options);

}  // namespace hashcut
