// A list that fits in memory becomes a table that the records stream past. A larger one is joined with the keys of the
// records, bucket by bucket, and a second scan picks the records that matched.
#include <fmt/format.h>
#include <hashcut/jobs/filter.h>

#include "core/arrange/record_printer.h"
#include "core/base/text.h"
#include "core/group/grouping.h"
#include "core/probe/key_set.h"
#include "core/probe/network_list.h"
#include "jobs/engine.h"

namespace hashcut {
namespace {

// Ranges stay in memory throughout, so they also take this part of the workspace, which short keys leave free.
uint64_t borrowed_for_ranges(const Plan& plan) { return plan.workspace / 4; }
uint64_t memory_for_ranges(const Plan& plan) { return plan.resident + borrowed_for_ranges(plan); }

bool looks_like_range(Bytes key) {
  const auto network = parse_network(key.substr(0, key.find_first_of(" \t#;")));
  return network && network->prefix < network->first.width();
}

bool looks_like_count(Bytes key) {
  const size_t digits = key.find_first_not_of("0123456789");
  return digits != 0 && digits != Bytes::npos && key[digits] == '\t';
}

// Sends the ranges of the list one way and its keys the other.
class ListReader : public ScanConsumer {
 public:
  ListReader(const Plan& plan, Grouping& keys) : plan_(plan), keys_(keys), ranges_(memory_for_ranges(plan)) {}

  void take(unsigned worker, const KeyBatch& batch) override {
    keys_.take(worker, batch);
    // Such a list shows it among its first keys, and a long list of anything else is not held up.
    if (const std::span texts(batch.texts.keys, batch.texts.size); !texts.empty() && batches_++ < 4) {
      if (std::ranges::any_of(texts, looks_like_range)) hint_ = "CIDR ranges; add --ip to match addresses against them";
      if (std::ranges::all_of(texts, looks_like_count)) hint_ = "COUNT<TAB>KEY; take the keys with --list-key 2";
    }
    if (batch.ranges.empty()) return;
    const std::lock_guard lock(mutex_);
    if (std::ranges::all_of(batch.ranges, [&](const ListEntry& range) { return ranges_.add(range); })) return;
    throw Error(fmt::format("the list holds more ranges than this budget allows; use {} or more",
                            budget_advice(plan_.needs, [](const Plan&) { return true; })));
  }
  bool wants_pause() const override { return keys_.wants_pause(); }
  void pause() override { keys_.pause(); }

  NetworkList& ranges() { return ranges_; }
  // What the list seems to hold, if its lines are keys only by mistake.
  const char* hint() const { return hint_; }

 private:
  const Plan& plan_;
  Grouping& keys_;
  std::mutex mutex_;
  NetworkList ranges_;
  std::atomic<uint64_t> batches_ = 0;
  std::atomic<const char*> hint_ = nullptr;
};

}  // namespace

Statistics filter(const FilterOptions& options, const Output& output) {
  refuse_weight(options.records);
  check_takes_records(output);
  Engine engine(options.resources);
  engine.add_operands({&options.input, 1}, options.records, options.keys);
  Scanner& input = engine.operand(0);
  engine.add_operand(list_format(input.format(), options.list_key), {options.list});
  engine.needs().resident = true;
  engine.needs().copies_pipes = !input.files().all_regular();
  engine.start(output, Engine::Results::keys);

  const KeyType type = input.format().keys.type;
  Plan plan = engine.plan();
  if (type == KeyType::address) plan.workspace -= borrowed_for_ranges(plan);
  const Runtime runtime{plan, engine.runtime().monitor, engine.runtime().pages};
  Grouping keys(runtime, {.wide_bits = wide_bits_of(type)});
  ListReader list(engine.plan(), keys);
  engine.scan(1, list);
  keys.finish();
  NetworkList& ranges = list.ranges();
  if (!ranges.seal(static_cast<uint64_t>(engine.operand(1).tally().total_count))) {
    throw Error(
        fmt::format("only some entries of {} have two addresses in ascending order, so these are no ranges; pick a "
                    "column with --list-key",
                    printable(options.list)));
  }

  std::optional<KeySet> table;
  std::optional<PositionSet> matches;
  const uint64_t table_memory = KeySet::memory_for(keys);
  if (table_memory + ranges.bytes() <= (type == KeyType::address ? memory_for_ranges(engine.plan()) : plan.resident)) {
    table.emplace(runtime, keys);
  } else {
    engine.prepare_to_read_twice(0);
    keys.begin_lookups({.position = Position::first, .position_width = input.position_width()});
    engine.scan(0, keys, {.positions = true, .whole_records = true});
    keys.finish();
    keys.reduce(matches.emplace(runtime, input.bytes()));
  }

  const auto is_listed = [&](const auto& lane, uint8_t* found) {
    table ? table->contains(lane, found) : static_cast<void>(std::fill_n(found, lane.size, 0));
    for (size_t i = 0; ranges.bytes() > 0 && i < lane.size; ++i) found[i] |= ranges.contains(lane.keys[i]);
  };
  const auto test = [&](const KeyBatch& batch, uint8_t* answers) { test_keys(batch, answers, is_listed); };
  print_records(runtime, input, engine.emitter(), matches ? &*matches : nullptr, test, options.invert);

  Statistics statistics = engine.finish(matches ? "hash" : "stream");
  const Tally& tally = input.tally();
  const uint64_t with_no_match = options.invert ? tally.records - tally.ruled_out : 0;
  if (list.hint() != nullptr && statistics.results == with_no_match) {
    statistics.notes.push_back(fmt::format("nothing matched, and {} holds {}", printable(options.list), list.hint()));
  }
  return statistics;
}

}  // namespace hashcut
