#include "core/reconcile/lists.h"

#include <fmt/format.h>

#include "core/arrange/record_printer.h"

namespace hashcut {
namespace {

bool looks_like_range(Bytes key) {
  const auto network = parse_network(key.substr(0, key.find_first_of(" \t#;")));
  return network && network->prefix < network->first.width();
}

bool looks_like_count(Bytes key) {
  const size_t digits = key.find_first_not_of("0123456789");
  return digits != 0 && digits != Bytes::npos && key[digits] == '\t';
}

class ListedKeys : public ScanConsumer {
 public:
  ListedKeys(ScanConsumer& next, Matching matching) : next_(next), matching_(matching) {}

  void take(unsigned worker, const KeyBatch& batch) override {
    for_each_listed(batch, matching_, [&]<typename Key>(const Lane<Key>& lane, uint64_t /*round*/) {
      KeyBatch keys;
      keys.lane<Key>() = {{lane.keys, {lane.size}}};
      next_.take(worker, keys);
    });
  }
  bool wants_pause() const override { return next_.wants_pause(); }
  void pause() override { next_.pause(); }

 private:
  ScanConsumer& next_;
  const Matching matching_;
};

}  // namespace

Lists::Lists(const Runtime& runtime, const KeyOptions& keys, std::span<Scanner* const> lists, uint64_t& memory,
             Keeps keeps)
    : runtime_(runtime),
      lists_(lists),
      matching_(matching_for(keys)),
      keeps_entries_(keeps.entries),
      keys_(runtime, keys.type, matching_, keeps_entries_),
      grouping_(keys_.keys()),
      entries_(keeps_entries_ ? memory / 2 : 0),
      ranges_(memory - entries_.size(), keeps_entries_) {
  uint64_t known_bytes = 0;
  for (const Scanner* list : lists) known_bytes += list->files().plain_bytes().value_or(0);
  has_overflowed_ = keeps.only_ranges || (keeps_entries_ && known_bytes > entries_.size());
  for (Scanner* list : lists) read(*list);
  grouping_.finish();
  memory -= std::min<uint64_t>(memory, ranges_.bytes() + std::min<uint64_t>(first_position_, entries_.size()));
  ranges_.seal();
}

void Lists::read(Scanner& list) {
  batches_ = 0;
  list.scan(runtime_.plan, runtime_.monitor, {keeps_entries_, keeps_entries_}, *this);
  first_position_ += list.bytes();
  if (!ranges_.end_list(static_cast<uint64_t>(list.tally().total_count))) {
    throw Error(
        fmt::format("only some entries of {} have two addresses in ascending order, so these are no ranges; pick a "
                    "column with --list-key",
                    list.files().name()));
  }
  if (mistake_ != nullptr && hint_.empty()) hint_ = fmt::format("{} holds {}", list.files().name(), mistake_.load());
}

uint64_t Lists::id_of(const KeyBatch& batch, size_t record) const {
  return keeps_entries_ ? EntryId::of(first_position_ + batch.positions[record], batch.bodies[record].size()) : 0;
}

void Lists::take(unsigned worker, const KeyBatch& batch) {
  if (keeps_entries_) keep_entries(batch);
  look_for_mistakes({batch.texts.keys, batch.texts.size});
  if (!has_overflowed_) {
    for_each_listed(batch, matching_, [&]<typename Key>(const Lane<Key>& lane, uint64_t /*round*/) {
      uint64_t ids[batch_capacity];
      for (size_t i = 0; keeps_entries_ && i < lane.size; ++i) ids[i] = id_of(batch, lane.records[i]);
      grouping_.take(worker, Rows<Key>(lane.keys, {.size = lane.size, .positions = keeps_entries_ ? ids : nullptr}));
    });
  }
  if (batch.ranges.empty()) return;
  const std::lock_guard lock(mutex_);
  for (const ListEntry& range : batch.ranges) {
    if (ranges_.add(range, id_of(batch, range.record))) continue;
    throw Error(fmt::format("the lists hold more ranges than this budget allows; use {} or more",
                            budget_advice(runtime_.plan.needs, [](const Plan&) { return true; })));
  }
}

void Lists::keep_entries(const KeyBatch& batch) {
  if (!batch.header.empty() && batch.layout->names) {
    const std::lock_guard lock(mutex_);
    if (header_.empty()) header_ = batch.header;
  }
  for (size_t i = 0; i < batch.size && !has_overflowed_; ++i) {
    const Bytes record = batch.bodies[i];
    const uint64_t position = first_position_ + batch.positions[i];
    if (record.size() < EntryId::too_long && position + record.size() <= entries_.size()) {
      record.copy(entries_.data() + position, record.size());
    } else {
      has_overflowed_ = true;
    }
  }
}

// Such a list shows it among its first keys, and a long list of anything else is not held up.
void Lists::look_for_mistakes(std::span<const Bytes> keys) {
  if (keys.empty() || batches_++ >= 4) return;
  if (std::ranges::any_of(keys, looks_like_range)) mistake_ = "CIDR ranges; add --ip to match addresses against them";
  if (std::ranges::all_of(keys, looks_like_count)) mistake_ = "COUNT<TAB>KEY; take the keys with --list-key 2";
}

void Lists::settle(Scanner& input, uint64_t& memory) {
  if (keeps_entries_ && (has_overflowed_ || !keys_.fits(memory))) {
    has_overflowed_ = true;
    entries_ = {};
    return keys_.clear();
  }
  memory -= keys_.settle(std::array{&input}, memory);
}

void Lists::join_share(Shares& shares, Scanner& input, uint64_t memory) {
  const auto read_keys = [&](ScanConsumer& next) {
    ListedKeys keys(next, matching_);
    for (Scanner* list : lists_) list->scan(runtime_.plan, runtime_.monitor, {}, keys);
  };
  keys_.join_share(shares, read_keys, input, memory);
}

// One address is narrower than any range.
void Lists::find(unsigned worker, const KeyBatch& batch, uint64_t* ids) {
  uint8_t is_at_position[batch_capacity];
  find_positions(positions(), worker, batch, is_at_position);
  for (size_t i = 0; i < batch.size; ++i) ids[i] = is_at_position[i] != 0 ? 0 : unlisted;
  keys_.find(batch, ids);
  if (ranges_.bytes() == 0) return;
  for_each_lookup(batch, Matching::exact, [&](const auto& lane, uint64_t /*round*/) {
    uint64_t found[batch_capacity];
    ranges_.find(lane, found);
    fill_in(lane, found, ids);
  });
}

}  // namespace hashcut
