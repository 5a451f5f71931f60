// Headers have no position, so this numbers them and the records by itself. An item's key is that number and its Kind.
#include "core/arrange/held_records.h"

#include "core/sets/key_hash.h"
#include "core/sort/row_builder.h"

namespace hashcut {
namespace {

enum Kind : uint8_t { header, keyless, keyed };
constexpr uint64_t item_overhead = 10;

uint64_t least_review(const Plan& plan) { return std::max(plan.pool_bytes() / 4, 2 * mebibyte); }

// Passes the winners so far on, both as positions and to the Grouping that goes on from here.
class Winners : public RowSink {
 public:
  Winners(PositionSet& positions, Grouping& next) : positions_(positions), next_(next) {}

  void take(unsigned worker, const AnyRows& rows) override {
    count_ += columns_of(rows).size;
    positions_.take(worker, rows);
    next_.take(worker, rows);
  }
  uint64_t count() const { return count_; }

 private:
  PositionSet& positions_;
  Grouping& next_;
  std::atomic<uint64_t> count_ = 0;
};

}  // namespace

HeldRecords::HeldRecords(const Runtime& runtime, KeyType type, Position kept)
    : runtime_(runtime),
      type_(type),
      query_{{.position = kept, .position_width = 7}, {}, wide_bits_of(type)},
      seed_(random_seed()),
      keys_(std::make_unique<Grouping>(runtime, query_)),
      held_(std::make_unique<Sorter<ByteItems>>(runtime, payloads_by_key)),
      workers_(runtime.plan.threads),
      next_review_(least_review(runtime.plan)) {}

void HeldRecords::begin_chunk(unsigned worker, uint64_t from, uint64_t to) {
  workers_.get(worker).next_position = end_position_;
  end_position_ += to - from + 2;
}

void HeldRecords::take(unsigned index, const KeyBatch& batch) {
  Worker& worker = workers_.get(index);
  RowBuilder rows([&](const Rows<Bytes>& some) { held_->add(index, some); });
  uint64_t bytes = 0;
  const auto hold = [&](uint64_t position, Kind kind, Bytes text) {
    rows.add(8, [&](char* to) { return put_big_endian(to, position << 8 | kind, 8); }, text);
    bytes += item_overhead + text.size();
  };
  const std::string padded_header = std::string(batch.header).append(batch.header.empty() ? 0 : key_padding, '\0');
  if (!batch.header.empty()) hold(worker.next_position++, header, {padded_header.data(), batch.header.size()});
  const uint64_t first = std::exchange(worker.next_position, worker.next_position + batch.size);
  for (const uint16_t record : batch.keyless) hold(first + record, keyless, batch.record(record));

  batch.for_each_lane([&]<typename Key>(const Lane<Key>& lane) {
    if (lane.size == 0) return;
    RowBuffer<Key> room;
    for (size_t i = 0; i < lane.size; ++i) room.positions[i] = first + lane.records[i];
    const Rows<Key> all(lane.keys, {.size = lane.size, .positions = room.positions});
    uint8_t may_win[batch_capacity];
    std::fill_n(may_win, lane.size, 1);
    KeySpeller speller(type_);
    if (query_.state.position == Position::first) drop_repeats(worker, speller.spell(all), may_win);
    const Rows<Key> candidates = room.pick(all, may_win, true);
    for (const uint64_t position : std::span(candidates.positions, candidates.size)) {
      hold(position, keyed, batch.record(position - first));
    }
    keys_->take(index, candidates);
    held_keys_ += candidates.size;
  });
  rows.flush();
  held_bytes_ += bytes;
}

// The table has the memory of the output buffer, which is idle, and of the front table of the spare lane.
void HeldRecords::drop_repeats(Worker& worker, const Rows<Bytes>& keys, uint8_t* are_new) const {
  if (worker.memory.size() == 0) {
    const size_t size = runtime_.plan.output_buffer + runtime_.plan.front_table;
    worker.memory = Buffer(size, Buffer::Pages::huge);
    worker.seen.reset({worker.memory.data(), size}, size, 16 * size, query_.state);
  }
  uint64_t hashes[batch_capacity];
  uint16_t left_out[batch_capacity];
  uint64_t* first_positions[batch_capacity];
  hash_keys(keys, seed_, hashes);
  if (!worker.is_full) worker.is_full = worker.seen.merge(keys, hashes, left_out) > 0;
  worker.seen.find(keys, hashes, first_positions);
  for (size_t i = 0; i < keys.size; ++i) {
    are_new[i] = first_positions[i] == nullptr || *first_positions[i] == keys.positions[i];
  }
}

void HeldRecords::pause() {
  if (held_bytes_ < next_review_) return keys_->pause();
  drop_losers();
  next_review_ = std::max(least_review(runtime_.plan), 4 * held_bytes_);
}

void HeldRecords::drop_losers() {
  keys_->finish();
  PositionSet positions(runtime_, end_position_);
  auto next_keys = std::make_unique<Grouping>(runtime_, query_);
  Winners winners(positions, *next_keys);
  keys_->reduce(winners);
  keys_ = std::move(next_keys);
  if (winners.count() > held_keys_ / 2) return;

  auto kept = std::make_unique<Sorter<ByteItems>>(runtime_, payloads_by_key);
  held_keys_ = winners.count();
  held_bytes_ = 0;
  drain(positions, [&](unsigned worker, const Rows<Bytes>& rows) {
    kept->add(worker, rows);
    for (const Bytes text : std::span(rows.payloads, rows.size)) held_bytes_ += item_overhead + text.size();
  });
  held_ = std::move(kept);
}

void HeldRecords::drain(PositionSet& winners, const SerialTake& take) {
  winners.close();
  uint64_t known_end = 0;
  drain_serially(*held_, [&](unsigned worker, const Rows<Bytes>& rows) {
    uint8_t wins[batch_capacity];
    for (size_t i = 0; i < rows.size; ++i) {
      const uint64_t position = load_big_endian(rows.keys[i].data()) >> 8;
      if (position >= known_end) winners.begin_chunk(0, position, known_end = position + runtime_.plan.chunk);
      winners.contains(0, {&position, 1}, wins + i);
      wins[i] |= rows.keys[i].back() != keyed;
    }
    RowBuffer<Bytes> room;
    take(worker, room.pick(rows, wins, true));
  });
}

void HeldRecords::print(Emitter& emitter) {
  workers_.clear();
  keys_->finish();
  PositionSet winners(runtime_, end_position_);
  keys_->reduce(winners);
  ResultWriter& output = emitter.writer(0);
  drain(winners, [&](unsigned /*worker*/, const Rows<Bytes>& rows) {
    for (size_t i = 0; i < rows.size; ++i) {
      rows.keys[i].back() == header ? output.write_header(rows.payloads[i]) : output.write_record(rows.payloads[i]);
    }
  });
}

}  // namespace hashcut
