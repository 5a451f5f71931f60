#include "jobs/key_job.h"

#include "core/group/leaders.h"
#include "core/keys/key_bytes.h"
#include "jobs/sieved_scans.h"

namespace hashcut {

KeyJob::KeyJob(const JobOptions& options, Description description, const Output& output)
    : engine_(options.resources),
      operands_(description.operands.size()),
      query_(description.query),
      presentation_(description.presentation),
      chooses_method_(options.resources.strategy == Strategy::automatic),
      is_split_(description.parts != 0) {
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
}

Grouping& KeyJob::grouping() { return grouping_ ? *grouping_ : grouping_.emplace(engine_.runtime(), query_, method_); }

void KeyJob::group(size_t operand, ScanConsumer& consumer) {
  if (operand > 0) grouping().begin_next_operand();
  // Headers that differ are found now, before anything is printed.
  engine_.scan(operand, consumer,
               {.positions = operand == 0 && query_.state.has_position(),
                .whole_records = operand == 0 && presentation_.whole_records});
  grouping().finish();
}

std::unique_ptr<RowSink> KeyJob::arrangement() { return arrangement(false); }

std::unique_ptr<RowSink> KeyJob::arrangement(bool lacks_room) {
  Scanner& first = engine_.operand(0);
  Emitter& emitter = engine_.emitter();
  emitter.set_total_count(first.tally().total_count);
  if (counts_keyless_) emitter.writer(0).count_results(first.tally().skipped + first.tally().unmatched);
  // Positions take far less room than keys, however slow it is to read the input again.
  const bool positions_suffice = presentation_.order == Order::input && query_.key_type == KeyType::text &&
                                 !emitter.style().counts && first.can_return_to_positions();
  if (lacks_room && positions_suffice) return arrange_by_second_scan(engine_.runtime(), presentation_, first, emitter);
  return arrange(engine_.runtime(), presentation_, first, grouping_ ? grouping_->key_bytes() : 0, emitter);
}

void KeyJob::print() { grouping().reduce(*arrangement()); }

bool KeyJob::comes_in_order() const {
  return method_ == Grouping::Method::sort && presentation_.order == Order::key && !presentation_.whole_records;
}

bool KeyJob::is_top() const {
  const bool only_counts = query_.state.count && query_.state.words() == 1;
  const bool keeps_all = query_.keep.least_count <= 1 && query_.keep.most_count == UINT64_MAX;
  return only_counts && keeps_all && presentation_.order == Order::count && presentation_.limit != UINT64_MAX;
}

const char* KeyJob::answer() {
  const bool may_choose = method_ == Grouping::Method::hash && chooses_method_;
  if (may_choose && is_top() && Leaders::may_pay(engine_.plan(), engine_.operand(0), presentation_.limit)) {
    if (const char* strategy = answer_by_leaders()) return strategy;
  }
  if (may_choose && operands_ > 1 && query_.key_type == KeyType::text) {
    SievedScans scans(engine_, operands_, query_.keep);
    const auto scan = [&](size_t operand, ScanConsumer& consumer) { group(operand, consumer); };
    return answer_by_shares([&](const Shares& shares) { scans.run(grouping(), shares.fraction(), scan); });
  }
  return answer_by_shares([&](const Shares& /*shares*/) {
    for (size_t operand = 0; operand < operands_; ++operand) group(operand, grouping());
  });
}

// Null if the counts are too flat.
const char* KeyJob::answer_by_leaders() {
  Leaders leaders(engine_.runtime(), engine_.operand(0), presentation_.limit);
  if (leaders.outcome() == Leaders::Outcome::too_flat) return nullptr;
  if (leaders.outcome() == Leaders::Outcome::proved) {
    leaders.give(*arrangement());
    return "hash";
  }
  return answer_by_shares([&](const Shares& /*shares*/) {
    Leaders::Suspects suspects(leaders, grouping());
    group(0, suspects);
  });
}

const char* KeyJob::answer_by_shares(const Gather& gather) {
  std::unique_ptr<RowSink> results;
  const char* strategy = nullptr;
  const auto work = [&](Shares& shares) {
    // Sorting keeps every repeat, so no share of the keys is sure to fit.
    if (method_ == Grouping::Method::sort && !shares.is_everything()) method_ = Grouping::Method::hash;
    try {
      gather(shares);
    } catch (...) {
      grouping_.reset();
      throw;
    }
    const PageStore& pages = engine_.runtime().pages;
    if (!results) results = arrangement(!shares.is_everything() || pages.held() > pages.total() / 2);
    grouping_->reduce(shares.results_to(comes_in_order() ? engine_.emitter() : *results));
    const bool is_mixed = strategy != nullptr && std::string_view(strategy) != grouping_->strategy();
    strategy = is_mixed ? "bitmap+hash" : grouping_->strategy();
    grouping_.reset();
  };
  const bool order_may_go = presentation_.limit == UINT64_MAX && presentation_.order != Order::any && !is_split_ &&
                            (!presentation_.whole_records || presentation_.order == Order::key);
  engine_.for_each_share(work, order_may_go ? "--order any" : "");
  return strategy;
}

Statistics KeyJob::run() { return engine_.finish(answer()); }

}  // namespace hashcut
