#include "core/group/measuring.h"

#include "core/group/grouping.h"
#include "core/keys/decimal.h"
#include "core/keys/tuple_key.h"

namespace hashcut {
namespace {

class Amounts : public RowSink {
 public:
  Amounts(Measure measure, const MeasureBounds& bounds, RowSink& next)
      : measure_(measure),
        least_(bounds.least.value_or(Decimal::from_billionths(-Decimal::limit))),
        most_(bounds.most.value_or(Decimal::from_billionths(Decimal::limit))),
        next_(next) {}

  void take(unsigned worker, const AnyRows& rows) override {
    std::visit([&](const auto& lane) { give(worker, lane); }, rows);
  }
  void sample_is_in(double share) override { next_.sample_is_in(share); }
  void finish() override { next_.finish(); }

 private:
  template <typename Key>
  void give(unsigned worker, const Rows<Key>& rows) {
    const Int128* const column = measure_ == Measure::min   ? rows.minima
                                 : measure_ == Measure::max ? rows.maxima
                                                            : rows.sums;
    RowBuffer<Key> kept;
    Columns columns{.positions = rows.positions != nullptr ? kept.positions : nullptr, .sums = kept.sums};
    for (size_t i = 0; i < rows.size; ++i) {
      Decimal amount = Decimal::from_billionths(column[i]);
      if (measure_ == Measure::mean) amount = mean_of(amount, rows.count(i));
      if (!amount.is_in_range()) throw Error("a sum is past 2^64 - 1; check the part that --weight or --counted reads");
      kept.keys[columns.size] = rows.keys[i];
      kept.sums[columns.size] = amount.billionths;
      if (rows.positions != nullptr) kept.positions[columns.size] = rows.positions[i];
      columns.size += least_ <= amount && amount <= most_;
    }
    if (columns.size > 0) next_.take(worker, Rows<Key>(kept.keys, columns));
  }

  const Measure measure_;
  const Decimal least_, most_;
  RowSink& next_;
};

// Each pair of a key and a value comes once, so counting them by key counts the key's values. One with 10^8 values is
// then nothing special.
class ValueCounts : public RowSink {
 public:
  ValueCounts(const Runtime& runtime, const Query& query, RowSink& next) : keys_(runtime, query), next_(next) {}

  void take(unsigned worker, const AnyRows& rows) override {
    const auto& pairs = std::get<Rows<Bytes>>(rows);
    RowBuffer<Bytes> room;
    std::transform(pairs.keys, pairs.keys + pairs.size, room.keys, key_of_pair);
    keys_.take(worker, Rows<Bytes>(room.keys, {.size = pairs.size, .positions = pairs.positions}));
  }

  void finish() override {
    keys_.finish();
    keys_.reduce(next_);
  }

 private:
  Grouping keys_;
  RowSink& next_;
};

}  // namespace

Keep MeasureBounds::for_counts() const {
  Keep keep;
  const Int128 rounded_up = (std::max(least.value_or(0), Decimal(0)).billionths + Decimal::scale - 1) / Decimal::scale;
  keep.least_count = static_cast<uint64_t>(std::min<Int128>(rounded_up, UINT64_MAX));
  if (most) keep.most_count = static_cast<uint64_t>(std::max(*most, Decimal(0)).billionths / Decimal::scale);
  return keep;
}

Query query_for(Measure measure, const MeasureBounds& bounds) {
  return {state_for(measure), measure == Measure::count ? bounds.for_counts() : Keep{}};
}

std::unique_ptr<RowSink> measure_rows(const Runtime& runtime, Measure measure, const MeasureBounds& bounds,
                                      const State& state, RowSink& next) {
  if (is_amount(measure)) return std::make_unique<Amounts>(measure, bounds, next);
  if (measure == Measure::count) return nullptr;
  Query query{state, bounds.for_counts()};
  query.state.count = true;
  return std::make_unique<ValueCounts>(runtime, query, next);
}

}  // namespace hashcut
