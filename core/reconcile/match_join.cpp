#include "core/reconcile/match_join.h"

#include <xxhash.h>

#include "core/arrange/record_printer.h"
#include "core/group/sieve.h"
#include "core/keys/key_bytes.h"
#include "core/sets/key_hash.h"

namespace hashcut {
namespace {

// An item that sorts by key is | hash | size | key | KeyTag | position | round |. With a hash in front, the first
// items are a sample of all, and keys with long common starts cost nothing.
enum KeyTag : uint8_t { entry, question };
// An item that sorts by position is | position | PositionTag | a header's number, or a match's round |.
enum PositionTag : uint8_t { header, match, record };

constexpr unsigned hash_size = 4, round_size = 2;
constexpr uint64_t sample_bytes = mebibyte;

void add_by_position(RowBuilder& rows, uint64_t position, PositionTag tag, uint64_t number, Bytes text) {
  const auto write = [&](char* to) { return RowBuilder::put_tag(put_big_endian(to, position, 8), tag, number); };
  rows.add(8 + RowBuilder::tag_size, write, text);
}

// Text from one batch that the next may need. A string would grow in steps, and keep what it has outgrown.
class Remembered {
 public:
  Bytes text() const { return {memory_.data(), size_}; }
  void keep(Bytes text) {
    if (text.data() == memory_.data()) return;
    if (text.size() >= memory_.size()) memory_ = Buffer(2 * text.size() + 1);
    size_ = text.copy(memory_.data(), text.size());
  }

 private:
  Buffer memory_;
  size_t size_ = 0;
};

// Sorts the items by key. The first are a sample of all. A sieve of the entries stops most questions that have no
// answer, such as `com`, which each host may ask.
class ByKey : public ScanConsumer {
 public:
  ByKey(const Runtime& runtime, uint64_t expected_bytes, Sieve& sieve)
      : sorter(runtime, payloads_by_key),
        expected_bytes_(expected_bytes),
        sieve_(sieve),
        answerable_(sorter),
        sifted_(sieve, answerable_) {}

  void take(unsigned worker, const KeyBatch& items) override {
    RowBuffer<Bytes> room;
    const KeyBatch fronts = resized(items, -back_size, room);
    if (tag == question) return sifted_.take(worker, fronts);
    sieve_.take(worker, fronts);
    sorter.add(worker, items.texts);
  }
  bool wants_pause() const override { return !has_sample_ && bytes_ >= sample_bytes; }
  void pause() override {
    has_sample_ = true;
    sorter.sample_is_in(std::min(1.0, static_cast<double>(bytes_) / static_cast<double>(expected_bytes_)));
  }
  void note_read(const KeyBatch& batch) {
    for (size_t i = 0; !has_sample_ && i < batch.size; ++i) bytes_ += batch.bodies[i].size();
  }

  Sorter<ByteItems> sorter;
  KeyTag tag = entry;

 private:
  static constexpr ptrdiff_t back_size = RowBuilder::tag_size + round_size;

  static KeyBatch resized(KeyBatch items, ptrdiff_t change, RowBuffer<Bytes>& room) {
    const auto resize = [=](Bytes key) { return between(key.data(), key.data() + key.size() + change); };
    std::transform(items.texts.keys, items.texts.keys + items.texts.size, room.keys, resize);
    items.texts.keys = room.keys;
    return items;
  }

  struct Answerable : ScanConsumer {
    explicit Answerable(Sorter<ByteItems>& by_key) : sorter(by_key) {}
    void take(unsigned worker, const KeyBatch& fronts) override {
      RowBuffer<Bytes> room;
      sorter.add(worker, resized(fronts, back_size, room).texts);
    }
    Sorter<ByteItems>& sorter;
  };

  const uint64_t expected_bytes_;
  Sieve& sieve_;
  Answerable answerable_;
  Sieve::Front sifted_;
  std::atomic<uint64_t> bytes_ = 0;
  bool has_sample_ = false;
};

// Turns records into those items, which reach `by_key` through `gate`.
class Items : public ScanConsumer {
 public:
  Items(const KeyOptions& options, const NetworkList& ranges, uint64_t seed, ScanConsumer& gate, ByKey& by_key)
      : options_(options), ranges_(ranges), seed_(seed), gate_(gate), by_key_(by_key) {}

  void take(unsigned worker, const KeyBatch& batch) override {
    RowBuilder rows([&](const Rows<Bytes>& some) {
      KeyBatch items;
      items.texts = {some};
      gate_.take(worker, items);
    });
    by_key_.tag == entry ? add_entries(rows, batch) : add_questions(rows, batch);
    rows.flush();
    by_key_.note_read(batch);
  }
  bool wants_pause() const override { return gate_.wants_pause(); }
  void pause() override { gate_.pause(); }

  uint64_t first_position = 0;

 private:
  void add(RowBuilder& rows, Bytes key, uint64_t position, uint64_t round, Bytes payload) const {
    const auto write = [&](char* to) {
      store(to, XXH3_64bits_withSeed(key.data(), key.size(), seed_));
      to = put_padded(put_varint(to + hash_size, key.size()), key);
      return put_big_endian(RowBuilder::put_tag(to, by_key_.tag, position), round, round_size);
    };
    rows.add(hash_size + longest_varint + key.size() + RowBuilder::tag_size + round_size, write, payload);
  }

  // No address starts as this does.
  void add_range(RowBuilder& rows, uint64_t id, uint64_t position, Bytes payload) const {
    char key[RowBuilder::tag_size + key_padding] = {};
    add(rows, between(key, RowBuilder::put_tag(key, 0xff, id >> EntryId::size_bits)), position, 1, payload);
  }

  void add_entries(RowBuilder& rows, const KeyBatch& batch) const {
    for_each_listed(batch, matching_for(options_), [&](const auto& lane, uint64_t round) {
      KeySpeller speller(options_.type);
      const Bytes* const keys = speller.spell(AnyRows(lane)).keys;
      for (size_t i = 0; i < lane.size; ++i) {
        add(rows, keys[i], first_position + lane.positions[i], round, batch.bodies[lane.records[i]]);
      }
    });
    for (const ListEntry& range : batch.ranges) {
      const uint64_t position = first_position + batch.positions[range.record];
      add_range(rows, EntryId::of(position, 0), position, batch.bodies[range.record]);
    }
  }

  void add_questions(RowBuilder& rows, const KeyBatch& batch) const {
    for_each_lookup(batch, matching_for(options_), [&](const auto& lane, uint64_t round) {
      KeySpeller speller(options_.type);
      const Bytes* const keys = speller.spell(AnyRows(lane)).keys;
      for (size_t i = 0; i < lane.size; ++i) add(rows, keys[i], lane.positions[i], round, RowBuilder::no_payload);
      if (ranges_.bytes() == 0) return;
      uint64_t ids[batch_capacity];
      ranges_.find(lane, ids);
      for (size_t i = 0; i < lane.size; ++i) {
        if (ids[i] != unlisted) add_range(rows, ids[i], lane.positions[i], RowBuilder::no_payload);
      }
    });
  }

  const KeyOptions options_;
  const NetworkList& ranges_;
  const uint64_t seed_;
  ScanConsumer& gate_;
  ByKey& by_key_;
};

void read_hashes(const AnyRows& rows, uint64_t* hashes) {
  const auto& items = std::get<Rows<Bytes>>(rows);
  for (size_t i = 0; i < items.size; ++i)
    hashes[i] = load_big_endian(items.keys[i].data()) & ~low_bits(64 - 8 * hash_size);
}

}  // namespace

MatchJoin::MatchJoin(const Runtime& runtime, std::span<Scanner* const> lists, const NetworkList& ranges, Scanner& input)
    : runtime_(runtime),
      lists_(lists),
      ranges_(ranges),
      input_(input),
      seed_(random_seed()),
      by_position_(runtime, payloads_by_key),
      next_positions_(runtime.plan.threads) {
  input.prepare_to_read_twice(runtime.plan);
}

void MatchJoin::join_share(Shares& shares, uint64_t memory) {
  uint64_t bytes = input_.files().stored_bytes() / 2, entries = 0;
  for (const Scanner* list : lists_) bytes += list->bytes(), entries += list->tally().records;
  const Buffer room(std::max(memory, kibibyte), Buffer::Pages::huge);
  Sieve sieve(runtime_, std::span(room.data(), room.size()));
  sieve.reset(static_cast<uint64_t>(shares.fraction() * static_cast<double>(entries)) + kibibyte);
  ByKey by_key(runtime_, bytes, sieve);
  const auto read = [&](ScanConsumer& gate) {
    Items items(input_.format().keys, ranges_, seed_, gate, by_key);
    const Extras extras{.positions = true, .whole_records = true};
    for (Scanner* list : lists_) {
      list->scan(runtime_.plan, runtime_.monitor, extras, items);
      items.first_position += list->bytes();
    }
    by_key.tag = question;
    input_.scan(runtime_.plan, runtime_.monitor, extras, items);
  };
  shares.place_by(read_hashes);
  shares.scan(read, by_key, 1);
  if (!positions_) positions_.emplace(runtime_, input_.bytes());
  find_matches(by_key.sorter, shares.results_to(*positions_));
}

void MatchJoin::close() {
  positions_->close();
  by_position_.sample_is_in(0.3);
}

void MatchJoin::find_matches(Sorter<ByteItems>& by_key, RowSink& matched) {
  Remembered key, text;
  drain_serially(by_key, [&](unsigned worker, const Rows<Bytes>& items) {
    RowBuilder matches([&](const Rows<Bytes>& some) { by_position_.add(worker, some); });
    uint64_t positions[batch_capacity];
    size_t count = 0;
    Bytes entry_key = key.text(), entry_text = text.text();
    for (size_t i = 0; i < items.size; ++i) {
      const Bytes whole = items.keys[i];
      const TaggedKey item(whole.substr(0, whole.size() - round_size));
      if (item.tag == entry && item.front != entry_key) {
        std::tie(entry_key, entry_text) = std::pair(item.front, items.payloads[i]);
      } else if (item.tag == question && item.front == entry_key) {
        const uint64_t round = load_big_endian(whole.data() + whole.size() - round_size) >> (64 - 8 * round_size);
        add_by_position(matches, positions[count++] = item.number, match, round, entry_text);
      }
    }
    matches.flush();
    matched.take(worker, Rows<Number>(nullptr, {.size = count, .positions = positions}));
    key.keep(entry_key);
    text.keep(entry_text);
  });
}

void MatchJoin::add_records(unsigned worker, const KeyBatch& batch, std::span<const uint8_t> answers) {
  RowBuilder rows([&](const Rows<Bytes>& some) { by_position_.add(worker, some); });
  for_each_answer(answers, true,
                  [&](size_t i) { add_by_position(rows, batch.positions[i], record, 0, batch.record(i)); });
  rows.flush();
  if (batch.size > 0) next_positions_[worker] = batch.positions[batch.size - 1] + 1;
}

void MatchJoin::add_header(unsigned worker, std::string text) {
  const size_t size = text.size();
  text.append(key_padding, '\0');
  RowBuilder rows([&](const Rows<Bytes>& some) { by_position_.add(worker, some); });
  add_by_position(rows, next_positions_[worker], header, headers_++, {text.data(), size});
  rows.flush();
}

void MatchJoin::print(ResultWriter& output) {
  positions_.reset();
  Remembered kept;
  uint64_t position = UINT64_MAX;
  drain_serially(by_position_, [&](unsigned /*worker*/, const Rows<Bytes>& items) {
    Bytes best = kept.text();
    for (size_t i = 0; i < items.size; ++i) {
      const TaggedKey item(items.keys[i]);
      if (item.tag == header) {
        output.write_header(items.payloads[i]);
      } else if (item.tag == record) {
        output.write_labelled(best, items.payloads[i]);
      } else if (const uint64_t own = load_big_endian(item.front.data()); std::exchange(position, own) != own) {
        best = items.payloads[i];
      }
    }
    kept.keep(best);
  });
}

}  // namespace hashcut
