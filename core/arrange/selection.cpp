#include "core/arrange/selection.h"

#include "core/group/sieve.h"
#include "core/keys/key_bytes.h"

namespace hashcut {
namespace {

// The positions of each input follow those of the one before.
class Lookups : public ScanConsumer {
 public:
  Lookups(ScanConsumer& keys, Matching matching, uint64_t first_position)
      : keys_(keys), matching_(matching), first_position_(first_position) {}

  void take(unsigned worker, const KeyBatch& batch) override {
    for_each_lookup(batch, matching_, [&]<typename Key>(const Lane<Key>& lane, uint64_t /*round*/) {
      uint64_t positions[batch_capacity];
      for (size_t i = 0; i < lane.size; ++i) positions[i] = first_position_ + lane.positions[i];
      KeyBatch lookups;
      lookups.lane<Key>() = {{lane.keys, {.size = lane.size, .positions = positions}}};
      keys_.take(worker, lookups);
    });
  }
  bool wants_pause() const override { return keys_.wants_pause(); }
  void pause() override { keys_.pause(); }

 private:
  ScanConsumer& keys_;
  const Matching matching_;
  const uint64_t first_position_;
};

class ToEachInput : public RowSink {
 public:
  ToEachInput(std::span<Scanner* const> inputs, std::deque<PositionSet>& sets) : inputs_(inputs), sets_(sets) {}

  void take(unsigned worker, const AnyRows& rows) override {
    const Columns& matches = columns_of(rows);
    uint64_t first = 0, own[batch_capacity];
    for (size_t input = 0; input < inputs_.size(); first += inputs_[input++]->bytes()) {
      const uint64_t bytes = inputs_[input]->bytes();
      size_t size = 0;
      for (const uint64_t position : std::span(matches.positions, matches.size)) {
        own[size] = position - first;
        size += position - first < bytes;
      }
      sets_[input].take(worker, Rows<Number>(nullptr, {.size = size, .positions = own}));
    }
  }

 private:
  const std::span<Scanner* const> inputs_;
  std::deque<PositionSet>& sets_;
};

}  // namespace

Selection::Selection(const Runtime& runtime, KeyType type, Matching matching, bool keeps_ids)
    : runtime_(runtime), type_(type), matching_(matching), keys_(make_grouping(keeps_ids)) {}

std::unique_ptr<Grouping> Selection::make_grouping(bool keeps_ids) const {
  const State state{.position = keeps_ids ? Position::first : Position::none};
  return std::make_unique<Grouping>(runtime_, Query{state, {.in_all = 0b11}, wide_bits_of(type_)});
}

uint64_t Selection::settle(std::span<Scanner* const> inputs, uint64_t memory) {
  if (!fits(memory) && may_shrink(inputs)) drop_unused_keys(inputs, memory);
  const uint64_t used = fits(memory) ? KeySet::memory_for(*keys_) : 0;
  if (fits(memory)) {
    table_.emplace(runtime_, *keys_);
  } else {
    find_positions(inputs, memory);
  }
  keys_.reset();
  return used;
}

// A join takes temporary space for each record. For input that is far larger than the set, the keys that it really has
// are worth finding first: that takes space only for distinct keys, and what is left may fit in memory. A pipe is
// copied anyway, and a set that came from the input has no other keys.
bool Selection::may_shrink(std::span<Scanner* const> inputs) {
  const InputFiles& files = inputs[0]->files();
  if (inputs[0]->has_been_read() || !files.all_regular()) return false;
  const uint64_t usual_packing = 5;
  return files.plain_bytes().value_or(usual_packing * files.stored_bytes()) > 2 * KeySet::memory_for(*keys_);
}

void Selection::drop_unused_keys(std::span<Scanner* const> inputs, uint64_t memory) {
  keys_->begin_next_operand();
  look_up(inputs, memory);
  std::unique_ptr<Grouping> used = make_grouping(false);
  keys_->reduce(*used);
  keys_ = std::move(used);
}

void Selection::find_positions(std::span<Scanner* const> inputs, uint64_t memory) {
  const unsigned width = inputs.size() == 1 ? inputs[0]->position_width() : 7;
  keys_->begin_lookups({.position = Position::first, .position_width = width});
  look_up(inputs, memory);
  for (const Scanner* input : inputs) positions_.emplace_back(runtime_, input->bytes());
  ToEachInput matches(inputs, positions_);
  keys_->reduce(matches);
  for (PositionSet& positions : positions_) positions.close();
}

void Selection::join_share(Shares& shares, const Shares::Scan& read_set, Scanner& input, uint64_t memory) {
  keys_.reset();
  const std::unique_ptr<Grouping> keys = make_grouping(false);
  shares.scan(read_set, *keys, 0.5);
  keys->finish();
  look_up_share(*keys, shares, input, memory);
  if (positions_.empty()) positions_.emplace_back(runtime_, input.bytes());
  keys->reduce(shares.results_to(positions_[0]));
}

void Selection::look_up_share(Grouping& keys, Shares& shares, Scanner& input, uint64_t memory) const {
  keys.begin_lookups({.position = Position::first, .position_width = input.position_width()});
  const auto read_input = [&](ScanConsumer& gate) {
    Lookups lookups(gate, matching_, 0);
    input.scan(runtime_.plan, runtime_.monitor, {.positions = true, .whole_records = true}, lookups);
  };
  through_sieve(keys, memory, [&](ScanConsumer& sifted) { shares.scan(read_input, sifted, 0.5); });
}

void Selection::look_up(std::span<Scanner* const> inputs, uint64_t memory) {
  through_sieve(*keys_, memory, [&](ScanConsumer& sifted) {
    uint64_t first_position = 0;
    for (Scanner* input : inputs) {
      Lookups lookups(sifted, matching_, first_position);
      input->prepare_to_read_twice(runtime_.plan);
      input->scan(runtime_.plan, runtime_.monitor, {.positions = true, .whole_records = true}, lookups);
      first_position += input->bytes();
    }
  });
}

// The memory that the set was too large for holds a sieve instead, so that few keys that it lacks are written.
void Selection::through_sieve(Grouping& keys, uint64_t memory, const std::function<void(ScanConsumer&)>& scan) const {
  HashCutter<Bytes>& texts = keys.cutters().texts;
  const uint64_t entries = std::max(texts.buckets().entries(), 4 * kibibyte);
  const Buffer room(type_ == KeyType::text ? std::min(memory, entries) : 0, Buffer::Pages::huge);
  Sieve sieve(runtime_, std::span(room.data(), room.size()));
  Sieve::Front sifted(sieve, keys);
  const bool sifts = room.size() >= kibibyte && sieve.can_hold(entries);
  if (sifts) {
    sieve.reset(entries);
    sieve.add(texts);
  }
  scan(sifts ? static_cast<ScanConsumer&>(sifted) : keys);
  keys.finish();
}

void Selection::find(const KeyBatch& batch, uint64_t* ids) {
  if (!table_) return;
  const auto look_up = [&](const auto& lane, uint64_t /*round*/) {
    uint64_t found[batch_capacity];
    table_->find(lane, found);
    fill_in(lane, found, ids);
  };
  for_each_lookup(batch, matching_, look_up, table_->shortest_text());
}

void Selection::test(const KeyBatch& batch, uint8_t* answers) {
  uint64_t ids[batch_capacity];
  std::fill_n(ids, batch.size, unlisted);
  find(batch, ids);
  for (size_t i = 0; i < batch.size; ++i) answers[i] |= ids[i] != unlisted;
}

}  // namespace hashcut
