#include "core/sort/ordering.h"

#include "core/base/per_worker.h"
#include "core/sort/best_so_far.h"
#include "core/sort/group_limit.h"
#include "core/sort/sorter.h"

namespace hashcut {
namespace {

// Any rows in any order. With a limit in count order, which is `top`, hopeless rows never reach the sorter.
class RowOrder : public RowSink {
 public:
  RowOrder(const Runtime& runtime, const Ordering& ordering, RowSink& next)
      : plan_(runtime.plan),
        ordering_(ordering),
        next_(next),
        sorter_(runtime, ordering.rows),
        best_(plan_.threads),
        groups_(plan_.threads) {}

  void take(unsigned worker, const AnyRows& any_rows) override {
    if (!is_top()) return sorter_.add(worker, any_rows);
    KeySpeller speller(ordering_.rows.type);
    const Rows<Bytes> rows = speller.spell(any_rows);
    BestOfEachGroup* const groups = has_groups() ? &groups_.get(worker, ordering_.limit, plan_.output_buffer) : nullptr;
    BestSoFar* const best = has_groups() ? nullptr : &best_of(worker);
    uint16_t admitted[batch_capacity];
    size_t count = 0;
    for (size_t i = 0; i < rows.size; ++i) {
      const Int128 measure = ordering_.rows.ranks_amounts() ? rows.sums[i] : rows.count(i);
      const Bytes key = rows.keys[i];
      admitted[count] = static_cast<uint16_t>(i);
      count +=
          best != nullptr ? best->admits(measure, key) : groups->admits(measure, key, ordering_.rows.leading_size(key));
    }
    RowBuffer<Bytes> room;
    sorter_.add(worker, room.pick(rows, {admitted, count}));
  }

  uint64_t least_count(unsigned worker) override {
    return is_top() && !has_groups() && !ordering_.rows.ranks_amounts() ? best_of(worker).least_count() : 0;
  }
  void sample_is_in(double share) override { sorter_.sample_is_in(share); }

  void finish() override {
    best_.clear();
    groups_.clear();
    if (has_groups() && ordering_.limit != UINT64_MAX) {
      FirstOfEachGroup firsts(*ordering_.rows.shape, ordering_.limit, next_);
      sorter_.drain(firsts);
    } else {
      sorter_.drain(next_, ordering_.limit);
    }
    next_.finish();
  }

 private:
  bool has_groups() const { return ordering_.rows.shape != nullptr; }
  bool is_top() const { return ordering_.rows.order == Order::count && ordering_.limit != UINT64_MAX; }
  // The output buffer is idle until these are gone.
  BestSoFar& best_of(unsigned worker) { return best_.get(worker, ordering_.limit, plan_.output_buffer); }

  const Plan& plan_;
  const Ordering ordering_;
  RowSink& next_;
  Sorter<ByteItems> sorter_;
  PerWorker<BestSoFar> best_;
  PerWorker<BestOfEachGroup> groups_;
};

// All of some bare integers or addresses, by value. Numbers that come ascending, from bitmaps, pass straight through;
// the keys below them, which are the large negative integers, are sorted apart from those above.
class NumberOrder : public RowSink {
 public:
  NumberOrder(const Runtime& runtime, KeyType type, RowSink& next)
      : type_(type), next_(next), below_(runtime, {type}), rest_(runtime, {type}) {}

  void take(unsigned worker, const AnyRows& rows) override {
    if (passing_) return next_.take(worker, rows);
    WideNumber room[batch_capacity];
    const auto wide = std::visit([&](const auto& lane) { return widen(lane, type_, room); }, rows);
    const WideNumber least_number = type_ == KeyType::integer ? wide_number_of(integer_of(Number{0})) : 0;
    const auto is_below = [=](WideNumber key) { return key < least_number; };
    if (std::none_of(wide.keys, wide.keys + wide.size, is_below)) return rest_.add(worker, wide);
    uint8_t below[batch_capacity];
    std::transform(wide.keys, wide.keys + wide.size, below, is_below);
    RowBuffer<WideNumber> some;
    below_.add(worker, some.pick(wide, below, true));
    rest_.add(worker, some.pick(wide, below, false));
  }
  bool take_early(unsigned worker, const AnyRows& rows) override {
    return passing_ ? next_.take_early(worker, rows) : RowSink::take_early(worker, rows);
  }
  void end_turn(unsigned worker) override {
    if (passing_) next_.end_turn(worker);
  }

  void sample_is_in(double share) override {
    below_.sample_is_in(share);
    rest_.sample_is_in(share);
  }

  void begin_ascending_numbers() override {
    passing_ = true;
    rest_.sample_is_in(1);  // which frees its open pages
    below_.drain(next_);
  }

  void finish() override {
    if (!passing_) begin_ascending_numbers();
    rest_.drain(next_);
    next_.finish();
  }

 private:
  const KeyType type_;
  RowSink& next_;
  Sorter<NumberItems> below_, rest_;
  bool passing_ = false;
};

}  // namespace

std::unique_ptr<RowSink> order_rows(const Runtime& runtime, const Ordering& ordering, RowSink& next) {
  const ByteItems& rows = ordering.rows;
  const bool bare_numbers =
      rows.type != KeyType::text && !ordering.has_ranges && rows.state.words() == 0 && !rows.payloads;
  if (bare_numbers && rows.order == Order::key && ordering.limit == UINT64_MAX) {
    return std::make_unique<NumberOrder>(runtime, rows.type, next);
  }
  return std::make_unique<RowOrder>(runtime, ordering, next);
}

}  // namespace hashcut
