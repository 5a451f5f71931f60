// Each order is a rank in front of the key: none for key order, the position for input order, and for count order a
// code that is smaller for a higher count.
#include "core/arrange/arrangement.h"
#include "core/arrange/leaders.h"
#include "core/keys/key_bytes.h"
#include "core/sort/sorter.h"

namespace hashcut {
namespace {

// Most counts are small, and take the lead byte alone. The lowest eight leads say how many bytes follow instead.
constexpr uint64_t largest_short_count = 255 - 8;

Rank rank_of_count(uint64_t count) {
  if (count <= largest_short_count) return {static_cast<uint8_t>(255 - count)};
  const unsigned width = bytes_to_hold(count);
  return {static_cast<uint8_t>(8 - width), width, ~count};
}

uint64_t take_count(Bytes& key) {
  const auto lead = static_cast<uint8_t>(key[0]);
  const unsigned width = lead < 8 ? 8 - lead : 0;
  const uint64_t count = width == 0 ? 255 - lead : ~load_big_endian(key.data() + 1) >> (64 - 8 * width);
  key.remove_prefix(1 + width);
  return count;
}

class BySorting : public Arrangement {
 public:
  BySorting(const Runtime& runtime, const Presentation& presentation, unsigned position_width, Emitter& emitter)
      : plan_(runtime.plan),
        order_(presentation.order),
        limit_(presentation.limit),
        rank_width_(order_ == Order::input ? position_width : 0),
        emitter_(emitter),
        splits_at_numbers_(order_ == Order::key && plan_.range_bits != 0 &&
                           emitter.style().keys.type == KeyType::integer),
        below_numbers_(runtime),
        sorter_(runtime),
        leaders_(plan_.threads) {}

  void take(unsigned worker, const Entries<Number>& entries) override {
    if (ascending_) return emitter_.writer(worker).write_keys(entries);
    NumberSpeller speller(emitter_.style().keys.type);
    take(worker, speller.spell(entries));
  }

  void take(unsigned worker, const Entries<Bytes>& entries) override {
    Sorter::Writer& writer = sorter_.writer(worker);
    if (order_ == Order::count) {
      Leaders& leaders = leaders_of(worker);
      for (size_t i = 0; i < entries.size; ++i) {
        if (leaders.admits(entries.count(i), entries.keys[i]))
          writer.add(rank_of_count(entries.count(i)), entries.keys[i]);
      }
      return;
    }
    const bool counts = emitter_.style().counts;
    Sorter::Writer* const writers[] = {&writer, splits_at_numbers_ ? &below_numbers_.writer(worker) : &writer};
    for (size_t i = 0; i < entries.size; ++i) {
      const uint64_t count = entries.count(i);
      const Bytes payload(reinterpret_cast<const char*>(&count), counts ? bytes_to_hold(count) : 0);
      writers[*entries.keys[i].data() == 0]->add({0, rank_width_, entries.position(i)}, entries.keys[i], payload);
    }
  }

  uint64_t least_count(unsigned worker) override { return leaders_of(worker).least_count(); }

  void sample_is_in(double share) override {
    below_numbers_.sample_is_in(share);
    sorter_.sample_is_in(share);
  }

  // Bitmaps give key order by themselves. Of the hashed keys, the negative integers go before theirs.
  void begin_ascending() override {
    ascending_ = order_ == Order::key;
    sorter_.sample_is_in(1);
    print(below_numbers_);
  }

  void set_turn(unsigned worker, Turn* turn) override { emitter_.writer(worker).set_turn(turn); }

  void finish() override {
    leaders_.clear();
    sorter_.sample_is_in(1);
    print(below_numbers_);
    print(sorter_);
  }

 private:
  // The output buffer is idle until the leaders are gone.
  Leaders& leaders_of(unsigned worker) { return leaders_.get(worker, limit_, plan_.output_buffer); }

  void print(Sorter& sorter) {
    sorter.drain(emitter_, limit_, [&](ResultWriter& writer, std::span<const SortItem> items) {
      EntryBuffer<Bytes> results;
      for (size_t i = 0; i < items.size(); ++i) {
        Bytes key = items[i].key;
        if (order_ == Order::count) {
          results.counts[i] = take_count(key);
        } else {
          key.remove_prefix(1 + rank_width_);
          results.counts[i] = load<uint64_t>(items[i].payload.data()) & low_bits(8 * items[i].payload.size());
        }
        results.keys[i] = key;
      }
      writer.write_keys(results.view(items.size(), true, false));
    });
  }

  const Plan& plan_;
  const Order order_;
  const uint64_t limit_;
  const unsigned rank_width_;
  Emitter& emitter_;
  const bool splits_at_numbers_;
  Sorter below_numbers_;
  Sorter sorter_;
  PerWorker<Leaders> leaders_;
  bool ascending_ = false;
};

}  // namespace

std::unique_ptr<Arrangement> arrange_by_sorting(const Runtime& runtime, const Presentation& presentation,
                                                unsigned position_width, Emitter& emitter) {
  return std::make_unique<BySorting>(runtime, presentation, position_width, emitter);
}

}  // namespace hashcut
