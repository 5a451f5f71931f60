// Internal: reads the operands of an intersection or a subtraction of text, and writes little more to buckets than they
// share. Files can be read again, and that is cheaper than writing them. For A and B:
//
//     1. B fills a sieve; only in an intersection, and only if B is cheap to read
//     2. A passes that sieve into its buckets, which then fill the sieve anew
//     3. B passes that sieve into its buckets
#pragma once

#include <optional>

#include "core/group/grouping.h"
#include "core/group/sieve.h"
#include "jobs/engine.h"

namespace hashcut {

class SievedScans {
 public:
  // Scans one operand for the grouping, through `consumer`.
  using Group = std::function<void(size_t operand, ScanConsumer& consumer)>;

  // Looks at the operands. No page may be in use yet.
  SievedScans(Engine& engine, size_t operands, const Keep& keep);

  // For a share that has `fraction` of the keys.
  void run(Grouping& grouping, double fraction, const Group& group);

 private:
  struct Estimate {
    uint64_t keys, bytes;
  };

  std::optional<uint64_t> size_of(size_t operand) const { return engine_.operand(operand).files().plain_bytes(); }
  std::optional<Estimate> look_at_operands();
  void make_sieve(Estimate first);
  bool later_operands_gain(Grouping& grouping, double fraction, bool was_sifted) const;

  Engine& engine_;
  const size_t operands_;
  std::optional<Sieve> sieve_;
  std::optional<size_t> read_first_;  // the operand of step 1
  uint64_t read_first_keys_ = 0;
  std::optional<uint64_t> later_bytes_ = 0;  // of the operands after the first, if known
};

}  // namespace hashcut
