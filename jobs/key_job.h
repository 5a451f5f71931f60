// Internal: the jobs whose results are distinct keys. They differ only in their Query and their Presentation.
#pragma once

#include <hashcut/jobs/intersect.h>

#include "core/arrange/arrangement.h"
#include "core/group/grouping.h"
#include "jobs/engine.h"

namespace hashcut {

class KeyJob {
 public:
  struct Description {
    std::span<const Operand> operands;
    Query query;  // what the presentation and the key type need is filled in
    Presentation presentation;
    bool prints_counts = false;
    bool uses_filters = false;
    unsigned parts = 0;  // of `split`, whose results have an order although they have no Output
    uint64_t other_memory = 0;
    unsigned hashed_lanes = 1;  // as in Needs
  };

  KeyJob(const JobOptions& options, Description description, const Output& output);

  // All of an exact job.
  Statistics run();
  // The same up to its last result. Returns its strategy.
  const char* answer();

  // Its steps, for jobs that put something in between. These take all the keys at once.
  Engine& engine() { return engine_; }
  Grouping& grouping();
  const Query& query() const { return query_; }
  // `consumer` passes on to the grouping what it wants grouped.
  void group(size_t operand, ScanConsumer& consumer);
  std::unique_ptr<RowSink> arrangement();
  // Reduces the grouping straight to its arrangement.
  void print();

 private:
  // Scans every operand into `grouping()`.
  using Gather = std::function<void(const Shares& shares)>;

  const char* answer_by_shares(const Gather& gather);
  const char* answer_by_leaders();
  bool is_top() const;
  std::unique_ptr<RowSink> arrangement(bool lacks_room);
  bool comes_in_order() const;

  Engine engine_;
  size_t operands_;
  Query query_;
  Presentation presentation_;
  bool chooses_method_;  // else it is the plain one that the strategy names
  bool is_split_;
  bool counts_keyless_ = false;
  Grouping::Method method_ = Grouping::Method::hash;
  std::optional<Grouping> grouping_;
};

// Usage errors for an intersection.
void check_operands(const IntersectOptions& options);

// The keys of the first operand that the second lacks.
KeyJob::Description subtraction(std::span<const Operand, 2> operands, const SetOptions& options);

// For the jobs whose answer is a set.
Presentation present(const SetOptions& options, bool keeps_keyless);

}  // namespace hashcut
