#include "jobs/question.h"

#include "core/arrange/selection.h"
#include "core/keys/key_bytes.h"

namespace hashcut {

Question::Question(const Description& description, const Output& output, Scanner& first)
    : query(description.query),
      presentation(description.presentation),
      first_(first),
      measured_(description.measured),
      prints_counts_(description.prints_counts) {
  const bool only_counted = !output.callback && output.path.empty() && output.descriptor < 0 && description.parts == 0;
  if (only_counted && presentation.limit == UINT64_MAX && !presentation.keeps_all_rows()) {
    counts_keyless_ = presentation.whole_records && presentation.keeps_keyless;
    presentation = {};
    prints_counts_ = false;
  }
  if (query.state.count && !query.state.sum) first.use_whole_counts();
  if (presentation.needs_positions() && !query.state.has_position()) query.state.position = presentation.position();
  const RecordFormat& format = first.format();
  query.state.position_width = first.position_width();
  query.wide_bits = wide_bits_of(format.keys.type);
  query.key_type = format.measure == Measure::distinct ? KeyType::text : format.keys.type;
}

// Ranges of addresses are hashed, and would sort among the Numbers.
bool Question::suits_bitmaps() const {
  const RecordFormat& format = first_.format();
  return !format.keys_may_be_ranges() && query.key_type != KeyType::text && !prints_counts_ && query.suits_bitmaps() &&
         !(query.state.count && format.has_counts());
}

bool Question::is_top() const {
  const bool only_counts = query.state.count && query.state.words() == 1;
  const bool keeps_all = query.keep.least_count <= 1 && query.keep.most_count == UINT64_MAX;
  return only_counts && keeps_all && presentation.order == Order::count && presentation.limit != UINT64_MAX &&
         first_.format().shape.leading == 0;
}

void Question::add_notes(Statistics& statistics) const {
  if (!measured_ || !first_.tally().looks_counted) return;
  statistics.notes.emplace_back("the input looks like COUNT<TAB>KEY; to add those counts up, give --counted");
}

std::unique_ptr<RowSink> Question::arrangement(const Runtime& runtime, Emitter& emitter, uint64_t key_bytes) const {
  const Measure measure = first_.format().measure;
  const Tally& tally = first_.tally();
  if (measure == Measure::count || measure == Measure::sum) emitter.set_total_count(tally.total_count);
  if (counts_keyless_) emitter.writer(0).count_results(tally.skipped + tally.unmatched);
  // Positions take far less room than keys, however slow it is to read the input again.
  const bool positions_suffice = presentation.order == Order::input && query.key_type == KeyType::text &&
                                 !prints_counts_ && first_.can_return_to_positions();
  if (key_bytes == UINT64_MAX && positions_suffice)
    return arrange_by_second_scan(runtime, presentation, first_, emitter);
  return arrange(runtime, presentation, first_, key_bytes, emitter);
}

void Question::give(const Runtime& runtime, Grouping& grouping, Shares& shares, RowSink& sink) {
  if (presentation.keeps_all_rows()) return give_for_all_rows(runtime, grouping, shares, sink);
  RowSink& results = shares.results_to(sink);
  const auto stage =
      measured_ ? measure_rows(runtime, first_.format().measure, *measured_, query.state, results) : nullptr;
  grouping.reduce(stage ? *stage : results);
}

// Gives the keys while they fit in a table, and else the positions of their records.
void Question::give_for_all_rows(const Runtime& runtime, Grouping& grouping, Shares& shares, RowSink& sink) {
  Grouping kept(runtime, {.wide_bits = query.wide_bits});
  grouping.reduce(kept);
  const uint64_t bytes = KeySet::memory_for(kept);
  if (table_bytes_ + bytes <= runtime.plan.resident) {
    table_bytes_ += bytes;
  } else {
    Selection(runtime, first_.format().keys.type).look_up_share(kept, shares, first_, runtime.plan.resident);
  }
  kept.reduce(shares.results_to(sink));
}

}  // namespace hashcut
