// The stages of `diff`. Most records have their like in the other operand, and only take the first of these ways:
//
//     all records --> group by variant --> group by key --> how many keys were removed, added, changed, the same
//                           |                    |
//                     uneven variants     keys that differ --> a Selection for a second scan
//                           |                    |
//     records of those keys '-> sort by variant -'-> those with no partner, sorted by key --> ChangePrinter
//
// A variant (see variants.h) is uneven if the operands have it a different number of times. Its first records in each
// operand are partners. Nothing holds more than one record of a key in memory.
#pragma once

#include "core/arrange/selection.h"
#include "core/group/shares.h"
#include "core/reconcile/change_printer.h"
#include "core/reconcile/variants.h"
#include "core/sort/sorter.h"

namespace hashcut {

class Difference : private RowSink {
 public:
  struct Counts {
    uint64_t removed = 0, added = 0, changed = 0, same = 0;
  };

  // To print, it needs Needs::resident and at least two Needs::hashed_lanes.
  Difference(const Runtime& runtime, std::array<Scanner*, 2> operands, Comparison& comparison, bool will_print);

  // For each share of the keys. `scan` gives whole records.
  void count(Shares& shares, const std::function<void(size_t operand, ScanConsumer&)>& scan);

  // After that:
  Counts counts() const { return {removed_, added_, changed_, keys_ - removed_ - added_ - changed_}; }
  void print(Emitter& emitter, bool as_json);

 private:
  class VariantJudge;
  class RecordPicker;

  // What printing takes.
  struct Details {
    Details(const Runtime& runtime, KeyType type)
        : keys(runtime, type), by_variant(runtime, payloads_by_key), by_key(runtime, payloads_by_key) {}

    Selection keys;
    std::atomic<bool> keyless_differ = false;
    Sorter<ByteItems> by_variant, by_key;
  };

  // The keys, each with a count that tells its change.
  void take(unsigned worker, const AnyRows& keys) override;
  void note(unsigned worker, const AnyRows& keys);
  void drop_partners();

  const Runtime runtime_;
  const std::array<Scanner*, 2> operands_;
  const KeyType type_;
  const bool will_print_;
  Variants variants_;
  bool has_counted_keyless_ = false;
  std::atomic<uint64_t> keys_ = 0, removed_ = 0, added_ = 0, changed_ = 0;
  std::optional<Details> details_;
};

}  // namespace hashcut
