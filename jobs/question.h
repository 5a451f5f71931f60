// Internal: what a job whose results are distinct keys asks, whether it runs alone or in a batch.
#pragma once

#include <hashcut/jobs/count.h>
#include <hashcut/jobs/distinct.h>

#include "core/arrange/arrangement.h"
#include "core/group/grouping.h"
#include "core/group/measuring.h"
#include "jobs/engine.h"

namespace hashcut {

class Question {
 public:
  struct Description {
    std::span<const Operand> operands;
    Query query;  // what the presentation and the key type need is filled in
    Presentation presentation;
    bool prints_counts = false;
    bool uses_filters = false;
    unsigned parts = 0;  // of `split`, whose results have an order although they have no Output
    uint64_t other_memory = 0;
    unsigned hashed_lanes = 1;              // as in Needs
    std::optional<MeasureBounds> measured;  // the state becomes the measure that the options name
  };

  // `first` is the operand that the keys stand in.
  Question(const Description& description, const Output& output, Scanner& first);

  bool suits_bitmaps() const;
  // Whether it wants nothing but the keys with the highest counts.
  bool is_top() const;
  Engine::Results results() const { return prints_counts_ ? Engine::Results::counts : Engine::Results::keys; }
  // For the scan of the first operand. Headers that differ are found then, before anything is printed.
  Extras extras() const { return {query.state.has_position(), presentation.whole_records}; }

  // A share has all the pairs of its keys.
  void prepare(Shares& shares) const {
    if (first_.format().measure == Measure::distinct) shares.place_pairs_by_key();
  }

  // What there is to say of the input once it has been read, beside the scanner's own notes.
  void add_notes(Statistics& statistics) const;
  // Gives `sink` the results of a share: the keys of `grouping`, each with its measure if there is one.
  void give(const Runtime& runtime, Grouping& grouping, Shares& shares, RowSink& sink);
  // The stages from there to `emitter`. `key_bytes` is as for `arrange`; with UINT64_MAX, the keys come from a
  // second scan wherever they can.
  std::unique_ptr<RowSink> arrangement(const Runtime& runtime, Emitter& emitter, uint64_t key_bytes) const;

  Query query;
  Presentation presentation;

 private:
  void give_for_all_rows(const Runtime& runtime, Grouping& grouping, Shares& shares, RowSink& sink);

  Scanner& first_;
  std::optional<MeasureBounds> measured_;
  bool prints_counts_;
  bool counts_keyless_ = false;
  uint64_t table_bytes_ = 0;  // of the keys that give_for_all_rows has given
};

Question::Description describe(const TopOptions& options);
Question::Description describe(const CountOptions& options);
Question::Description describe(const DistinctOptions& options);
// The keys that occur that often.
Question::Description describe(const DistinctOptions& options, uint64_t least, uint64_t most);

// For the jobs that print a measure with each key.
Question::Description measuring(const Operand& input, const RecordOptions& records, Presentation presentation,
                                const MeasureBounds& bounds);
// For the jobs whose answer is a set.
Presentation present(const SetOptions& options, bool keeps_keyless);

}  // namespace hashcut
