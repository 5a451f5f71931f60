// Internal: the jobs whose results are distinct keys. They differ only in their Query and their Presentation.
#pragma once

#include <hashcut/jobs/intersect.h>

#include "core/arrange/arrangement.h"
#include "core/group/grouping.h"
#include "jobs/engine.h"
#include "jobs/question.h"

namespace hashcut {

class KeyJob {
 public:
  using Description = Question::Description;

  KeyJob(const JobOptions& options, const Description& description, const Output& output);

  // All of an exact job.
  Statistics run();
  // The same up to its last result. Returns its strategy.
  const char* answer();
  // The same, but the rows of the grouping go to `sink` as they are.
  const char* answer_to(RowSink& sink);

  // For jobs that put something in front of the grouping. `gather` fills `grouping()` with a share's keys.
  using Gather = std::function<void(Shares& shares)>;
  const char* answer_by_shares(const Gather& gather);
  Engine& engine() { return engine_; }
  Grouping& grouping();
  const Query& query() const { return question_.query; }
  // `consumer` passes on to the grouping what it wants grouped.
  void group(size_t operand, ScanConsumer& consumer);

 private:
  const char* answer_by_leaders();
  std::unique_ptr<RowSink> arrangement(bool lacks_room);
  bool comes_in_order() const;

  Engine engine_;
  size_t operands_;
  Question question_;
  RowSink* raw_results_ = nullptr;
  bool chooses_method_;  // else it is the plain one that the strategy names
  bool is_split_;
  Grouping::Method method_ = Grouping::Method::hash;
  std::optional<Grouping> grouping_;
};

// Usage errors for an intersection.
void check_operands(const IntersectOptions& options);

// The keys of the first operand that the second lacks.
KeyJob::Description subtraction(std::span<const Operand, 2> operands, const SetOptions& options);

}  // namespace hashcut
