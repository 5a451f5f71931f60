// Internal: what every job sets up and winds down.
#pragma once

#include <hashcut/jobs/job.h>

#include <deque>
#include <optional>
#include <set>

#include "core/emit/emitter.h"
#include "core/scan/scanner.h"
#include "core/spill/runtime.h"

namespace hashcut {

// Add the operands and say what else is needed, then start it, scan, and finish it.
class Engine {
 public:
  explicit Engine(const Resources& resources);

  // Formats are made first, so that a mistake in the options is found before any file is touched.
  void add_operands(std::span<const Operand> operands, const RecordOptions& records, const KeyOptions& keys);
  void add_operand(RecordFormat format, const std::vector<std::string>& paths);
  Scanner& operand(size_t index) { return operands_[index]; }
  Needs& needs() { return needs_; }

  enum class Results { keys, counts };  // or whole records, which need no style
  void start(const Output& output, Results results);

  Runtime runtime() { return {plan_, monitor_, *pages_}; }
  const Plan& plan() const { return plan_; }
  Emitter& emitter() { return *emitter_; }
  void scan(size_t operand, ScanConsumer& consumer, Extras extras = {});
  // Needs::copies_pipes must be set.
  void prepare_to_read_twice(size_t operand);

  // Writes the last results, and says what the job did.
  Statistics summarize(const char* strategy);
  // Puts the output file in place, together with the filter or directory that `commit_other` does that for, which must
  // be flushed by now. Nothing that can fail may follow.
  void commit(const Statistics& statistics, const std::function<void()>& commit_other = {});
  // Both of these.
  Statistics finish(const char* strategy);

 private:
  const Resources resources_;
  Monitor monitor_;
  Needs needs_;
  std::deque<Scanner> operands_;
  std::set<std::string> streams_;  // the paths that can be read only once
  Plan plan_;
  std::optional<PageStore> pages_;
  std::optional<Emitter> emitter_;
};

// Usage errors for options that only some jobs take.
void refuse_slice(const RecordOptions& records);
void refuse_weight(const RecordOptions& records);
void check_takes_records(const Output& output);

}  // namespace hashcut
