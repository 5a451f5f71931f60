// Internal: what every job sets up and winds down.
#pragma once

#include <hashcut/jobs/job.h>

#include <deque>
#include <optional>
#include <set>

#include "core/emit/emitter.h"
#include "core/group/shares.h"
#include "core/scan/scanner.h"
#include "core/spill/runtime.h"

namespace hashcut {

Plan with_half_the_buckets(Plan plan);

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
  // Frees the pages that the other half would keep open. Groupings that exist keep their buckets, but get no more
  // operands.
  void halve_buckets() { plan_ = with_half_the_buckets(plan_); }
  Emitter& emitter() { return *emitter_; }
  void scan(size_t operand, ScanConsumer& consumer, Extras extras = {});
  // For a consumer that takes no pages.
  void scan_aside(size_t operand, ScanConsumer& consumer);
  // Needs::copies_pipes must be set.
  void prepare_to_read_twice(size_t operand);

  bool may_read_again() const;
  // Keeps `work` within the limit on temporary space: calls it for one share of the keys at a time, and `scan` gives
  // only those meanwhile. It must make its groupings anew each time, and give their rows to Shares::results_to. The
  // error for results that are too large names `other_way`, if there is one.
  void for_each_share(const std::function<void(Shares&)>& work, const std::string& other_way = {});

  // Writes the last results, and says what the job did.
  Statistics summarize(const char* strategy);
  // Puts the output file in place, together with the filter or directory that `commit_other` does that for, which must
  // be flushed by now. Nothing that can fail may follow.
  void commit(const Statistics& statistics, const std::function<void()>& commit_other = {});
  // Both of these.
  Statistics finish(const char* strategy);

 private:
  void scan(size_t operand, ScanConsumer& consumer, Extras extras, double weight);

  const Resources resources_;
  Monitor monitor_;
  Needs needs_;
  std::deque<Scanner> operands_;
  std::set<std::string> streams_;  // the paths that can be read only once
  Plan plan_;
  std::optional<PageStore> pages_;
  std::optional<Emitter> emitter_;
  Shares* shares_ = nullptr;  // during for_each_share
};

ResultStyle style_for(const RecordFormat& format, Engine::Results results);

// Usage errors for options that only some jobs take.
void refuse_slice(const RecordOptions& records);
void refuse_weight(const RecordOptions& records);
void check_takes_records(const Output& output);

}  // namespace hashcut
