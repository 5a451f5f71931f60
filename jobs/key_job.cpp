#include "jobs/key_job.h"

#include "core/keys/key_bytes.h"

namespace hashcut {

KeyJob::KeyJob(const JobOptions& options, Description description, const Output& output)
    : engine_(options.resources),
      operands_(description.operands.size()),
      query_(description.query),
      presentation_(description.presentation) {
  if (presentation_.whole_records) check_takes_records(output);
  engine_.add_operands(description.operands, options.records, options.keys);
  const RecordFormat& format = engine_.operand(0).format();

  const bool only_counted = !output.callback && output.path.empty() && output.descriptor < 0 && description.parts == 0;
  if (only_counted && presentation_.limit == UINT64_MAX) {
    counts_keyless_ = presentation_.whole_records && presentation_.keeps_keyless;
    presentation_ = {};
    description.prints_counts = false;
  }
  const Strategy strategy = options.resources.strategy;
  Needs& needs = engine_.needs();
  // Ranges of addresses are hashed, and would sort among the Numbers.
  needs.ranges = !format.keys_may_be_ranges() && strategy != Strategy::hash && strategy != Strategy::sort &&
                 format.keys.type != KeyType::text && !description.prints_counts && !presentation_.needs_positions() &&
                 query_.suits_bitmaps() && !(query_.state.count && format.has_counts());
  needs.copies_pipes = presentation_.whole_records && !engine_.operand(0).files().all_regular();
  needs.resident = description.uses_filters || description.parts != 0;
  needs.fixed += description.other_memory;
  needs.hashed_lanes = std::max(needs.hashed_lanes, description.hashed_lanes);
  engine_.start(output, description.prints_counts ? Engine::Results::counts : Engine::Results::keys);

  if (presentation_.whole_records) engine_.prepare_to_read_twice(0);
  if (presentation_.needs_positions() && !query_.state.has_position()) query_.state.position = Position::first;
  query_.state.position_width = engine_.operand(0).position_width();
  query_.wide_bits = wide_bits_of(format.keys.type);
  query_.key_type = format.keys.type;
  if (engine_.plan().range_bits != 0) method_ = Grouping::Method::bitmaps;
  if (strategy == Strategy::sort && !description.uses_filters) method_ = Grouping::Method::sort;
  grouping_.emplace(engine_.runtime(), query_, method_);
}

void KeyJob::group(size_t operand, ScanConsumer& consumer) {
  if (operand > 0) grouping_->begin_next_operand();
  // Headers that differ are found now, before anything is printed.
  engine_.scan(operand, consumer,
               {.positions = operand == 0 && query_.state.has_position(),
                .whole_records = operand == 0 && presentation_.whole_records});
  grouping_->finish();
}

std::unique_ptr<RowSink> KeyJob::arrangement() {
  Scanner& first = engine_.operand(0);
  engine_.emitter().set_total_count(first.tally().total_count);
  if (counts_keyless_) engine_.emitter().writer(0).count_results(first.tally().skipped + first.tally().unmatched);
  return arrange(engine_.runtime(), presentation_, first, grouping_->key_bytes(), engine_.emitter());
}

void KeyJob::print() {
  const auto results = arrangement();
  const bool comes_in_order =
      method_ == Grouping::Method::sort && presentation_.order == Order::key && !presentation_.whole_records;
  grouping_->reduce(comes_in_order ? engine_.emitter() : *results);
}

Statistics KeyJob::run() {
  for (size_t operand = 0; operand < operands_; ++operand) group(operand, *grouping_);
  print();
  return engine_.finish(grouping_->strategy());
}

}  // namespace hashcut
