#include "jobs/key_job.h"

#include "core/group/leaders.h"
#include "jobs/sieved_scans.h"

namespace hashcut {

namespace {

Scanner& add_operands(Engine& engine, const JobOptions& options, const KeyJob::Description& description,
                      const Output& output) {
  if (description.presentation.whole_records) check_takes_records(output);
  engine.add_operands(description.operands, options.records, options.keys);
  return engine.operand(0);
}

}  // namespace

KeyJob::KeyJob(const JobOptions& options, const Description& description, const Output& output)
    : engine_(options.resources),
      operands_(description.operands.size()),
      question_(description, output, add_operands(engine_, options, description, output)),
      chooses_method_(options.resources.strategy == Strategy::automatic),
      is_split_(description.parts != 0) {
  const Strategy strategy = options.resources.strategy;
  Needs& needs = engine_.needs();
  needs.ranges = strategy != Strategy::hash && strategy != Strategy::sort && question_.suits_bitmaps();
  needs.copies_pipes = question_.presentation.whole_records && !engine_.operand(0).files().all_regular();
  needs.resident = description.uses_filters || description.parts != 0 || question_.presentation.keeps_all_rows();
  needs.fixed += description.other_memory;
  needs.hashed_lanes = std::max(needs.hashed_lanes, description.hashed_lanes);
  engine_.start(output, question_.results());

  if (question_.presentation.whole_records) engine_.prepare_to_read_twice(0);
  if (engine_.plan().range_bits != 0) method_ = Grouping::Method::bitmaps;
  // Sorting gives all keys as Bytes, where filters and selections look for them in their lanes.
  const bool may_sort = !description.uses_filters && !question_.presentation.keeps_all_rows();
  if (strategy == Strategy::sort && may_sort) method_ = Grouping::Method::sort;
}

Grouping& KeyJob::grouping() {
  return grouping_ ? *grouping_ : grouping_.emplace(engine_.runtime(), question_.query, method_);
}

void KeyJob::group(size_t operand, ScanConsumer& consumer) {
  if (operand > 0) grouping().begin_next_operand();
  engine_.scan(operand, consumer, operand == 0 ? question_.extras() : Extras{});
  grouping().finish();
}

std::unique_ptr<RowSink> KeyJob::arrangement(bool lacks_room) {
  const uint64_t key_bytes = lacks_room ? UINT64_MAX : grouping_ ? grouping_->key_bytes() : 0;
  return question_.arrangement(engine_.runtime(), engine_.emitter(), key_bytes);
}

bool KeyJob::comes_in_order() const {
  return method_ == Grouping::Method::sort && question_.presentation.order == Order::key &&
         !question_.presentation.whole_records && question_.results() == Engine::Results::keys;
}

const char* KeyJob::answer() {
  const bool may_choose = method_ == Grouping::Method::hash && chooses_method_;
  if (may_choose && question_.is_top() &&
      Leaders::may_pay(engine_.plan(), engine_.operand(0), question_.presentation.limit)) {
    if (const char* strategy = answer_by_leaders()) return strategy;
  }
  if (may_choose && operands_ > 1 && question_.query.key_type == KeyType::text) {
    SievedScans scans(engine_, operands_, question_.query.keep);
    const auto scan = [&](size_t operand, ScanConsumer& consumer) { group(operand, consumer); };
    return answer_by_shares([&](const Shares& shares) { scans.run(grouping(), shares.fraction(), scan); });
  }
  return answer_by_shares([&](const Shares& /*shares*/) {
    for (size_t operand = 0; operand < operands_; ++operand) group(operand, grouping());
  });
}

// Null if the counts are too flat.
const char* KeyJob::answer_by_leaders() {
  Leaders leaders(engine_.runtime(), engine_.operand(0), question_.presentation.limit);
  if (leaders.outcome() == Leaders::Outcome::too_flat) return nullptr;
  if (leaders.outcome() == Leaders::Outcome::proved) {
    leaders.give(*arrangement(false));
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
    question_.prepare(shares);
    try {
      gather(shares);
      const PageStore& pages = engine_.runtime().pages;
      if (!results) results = arrangement(!shares.is_everything() || pages.held() > pages.total() / 2);
      if (raw_results_ != nullptr) {
        grouping_->reduce(shares.results_to(*raw_results_));
      } else {
        question_.give(engine_.runtime(), *grouping_, shares, comes_in_order() ? engine_.emitter() : *results);
      }
    } catch (...) {
      grouping_.reset();
      throw;
    }
    const bool is_mixed = strategy != nullptr && std::string_view(strategy) != grouping_->strategy();
    strategy = is_mixed ? "bitmap+hash" : grouping_->strategy();
    grouping_.reset();
  };
  const bool order_may_go = question_.presentation.limit == UINT64_MAX && question_.presentation.order != Order::any &&
                            !is_split_ &&
                            (!question_.presentation.whole_records || question_.presentation.order == Order::key);
  engine_.for_each_share(work, order_may_go ? "--order any" : "");
  return strategy;
}

const char* KeyJob::answer_to(RowSink& sink) {
  raw_results_ = &sink;
  return answer();
}

Statistics KeyJob::run() {
  Statistics statistics = engine_.finish(answer());
  question_.add_notes(statistics);
  return statistics;
}

}  // namespace hashcut
