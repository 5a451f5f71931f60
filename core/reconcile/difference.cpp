#include "core/reconcile/difference.h"

#include "core/arrange/record_printer.h"
#include "core/keys/key_bytes.h"

namespace hashcut {
namespace {

// An item of `by_variant` is | size | variant | tag | number |. Each uneven variant starts with two items whose numbers
// are how often each operand has it. Its records follow, with their positions.
enum VariantTag : uint8_t { times_before, times_after, record_before, record_after };

template <typename Write>
void add_variant(RowBuilder& rows, size_t most, Write write, uint8_t tag, uint64_t number, Bytes payload) {
  const auto write_item = [&](char* to) {
    char* const end = write(to + sizeof(uint32_t));
    store(to, static_cast<uint32_t>(end - to));
    return RowBuilder::put_tag(end, tag, number);
  };
  rows.add(sizeof(uint32_t) + most + RowBuilder::tag_size, write_item, payload);
}

// How often each operand has a variant. One count holds both if it is sure to: a record of the second operand then
// weighs more than all of the first. Otherwise the second's records are summed too, which is slower.
class Times {
 public:
  explicit Times(std::span<Scanner* const, 2> operands) : first_(*operands[0]) {
    const auto most_records = [](const Scanner* scanner) -> Uint128 {
      return scanner->has_been_read() ? scanner->tally().records : scanner->files().plain_bytes().value_or(INT64_MAX);
    };
    state_.sum = (most_records(operands[0]) + 2) * (most_records(operands[1]) + 2) > UINT64_MAX;
  }

  const State& state() const { return state_; }

  void begin_operand(size_t operand) {
    weight_ = operand == 0 || state_.sum ? 1 : first_.tally().records + 1;
    std::ranges::fill(counts_, weight_);
    std::ranges::fill(sums_, operand);
  }
  Columns of_records(size_t size) const { return {.size = size, .counts = counts_, .sums = sums_}; }

  // When both operands have been read.
  std::pair<uint64_t, uint64_t> of_variant(const Columns& rows, size_t i) const {
    const uint64_t count = rows.counts[i];
    if (state_.sum) return {count - static_cast<uint64_t>(rows.sums[i]), static_cast<uint64_t>(rows.sums[i])};
    if (count == weight_ + 1 && weight_ > 1) return {1, 1};
    return {count % weight_, count / weight_};
  }

 private:
  const Scanner& first_;
  State state_{.count = true};
  uint64_t weight_ = 1;
  uint64_t counts_[batch_capacity];
  Int128 sums_[batch_capacity];
};

class VariantCounter : public ScanConsumer {
 public:
  VariantCounter(Variants& variants, const Times& times, Grouping& counts, bool with_keyless)
      : variants_(variants), times_(times), counts_(counts), with_keyless_(with_keyless) {}

  void take(unsigned worker, const KeyBatch& all) override {
    KeyBatch batch = all;
    if (!with_keyless_) batch.keyless = {};
    RowBuilder rows(
        [&](const Rows<Bytes>& some) { counts_.take(worker, Rows(some.keys, times_.of_records(some.size))); });
    variants_.for_each(
        worker, batch, [](size_t /*record*/) { return true; },
        [&](size_t /*record*/, size_t most, auto write) { rows.add(most, write); });
    rows.flush();
  }
  bool wants_pause() const override { return counts_.wants_pause(); }
  void pause() override { counts_.pause(); }

 private:
  Variants& variants_;
  const Times& times_;
  Grouping& counts_;
  const bool with_keyless_;
};

// A key that comes once with no count is the cheapest to group, and most keys do. So each even variant counts 1 for
// its key. The changes of the others are united apart, and then join that count in its top bits.
constexpr unsigned change_shift = 61;

uint64_t change_in(uint64_t count) {
  return change::of_key(count >> change_shift | ((count & low_bits(change_shift)) != 0 ? change::same : 0));
}

class ChangesAsCounts : public RowSink {
 public:
  explicit ChangesAsCounts(Grouping& keys) : keys_(keys) {}

  void take(unsigned worker, const AnyRows& any_rows) override {
    const Columns& rows = columns_of(any_rows);
    uint64_t counts[batch_capacity];
    for (size_t i = 0; i < rows.size; ++i) counts[i] = rows.operands[i] << change_shift;
    std::visit([&](const auto& lane) { keys_.take(worker, Rows(lane.keys, {lane.size, counts})); }, any_rows);
  }
  void finish() override { keys_.finish(); }

 private:
  Grouping& keys_;
};

// For groupings that are filled at the same time, and together may keep as many pages open as one.
Plan with_fewer_buckets(Plan plan, size_t divisor) {
  plan.fan_out = std::max<size_t>(2, plan.fan_out / divisor);
  return plan;
}

}  // namespace

class Difference::VariantJudge : public RowSink {
 public:
  VariantJudge(Difference& difference, const Times& times, Grouping& even, Grouping& uneven)
      : difference_(difference), times_(times), even_(even), uneven_(uneven) {}

  void take(unsigned worker, const AnyRows& any_rows) override {
    const auto& rows = std::get<Rows<Bytes>>(any_rows);
    RowBuilder items([&](const Rows<Bytes>& some) { difference_.details_->by_variant.add(worker, some); });
    RowBuffer<Bytes> even, uneven;
    size_t evens = 0, unevens = 0;
    for (size_t i = 0; i < rows.size; ++i) {
      const auto [before, after] = times_.of_variant(rows, i);
      if (before == after) {
        even.keys[evens++] = rows.keys[i];
        continue;
      }
      uneven.keys[unevens] = rows.keys[i];
      uneven.operands[unevens++] = after == 0 ? change::removed : before == 0 ? change::added : change::changed;
      if (!difference_.details_) continue;
      const auto write = [&](char* to) { return put_padded(to, rows.keys[i]); };
      add_variant(items, rows.keys[i].size(), write, times_before, before, RowBuilder::no_payload);
      add_variant(items, rows.keys[i].size(), write, times_after, after, RowBuilder::no_payload);
    }
    items.flush();
    difference_.variants_.give_keys(worker, {even.keys, {evens}}, even_);
    difference_.variants_.give_keys(worker, {uneven.keys, {.size = unevens, .operands = uneven.operands}}, uneven_);
  }
  void finish() override { uneven_.finish(); }

 private:
  Difference& difference_;
  const Times& times_;
  Grouping &even_, &uneven_;
};

class Difference::RecordPicker : public PrintingScan {
 public:
  RecordPicker(Difference& difference, Emitter& emitter, size_t operand, bool with_endings)
      : PrintingScan(emitter, difference.details_->keys.positions(operand)),
        variants_(difference.variants_),
        details_(*difference.details_),
        operand_(operand),
        with_endings_(with_endings) {}

  void print_header(unsigned /*worker*/, std::string_view /*header*/) override {}
  void print(unsigned worker, const KeyBatch& batch) override {
    uint8_t answers[batch_capacity];
    find_positions(details_.keys.positions(operand_), worker, batch, answers);
    details_.keys.test(batch, answers);
    for (const uint16_t record : batch.keyless) answers[record] = details_.keyless_differ;
    RowBuilder rows([&](const Rows<Bytes>& some) { details_.by_variant.add(worker, some); });
    const auto add = [&](size_t record, size_t most, auto write) {
      add_variant(rows, most, write, static_cast<uint8_t>(record_before + operand_), batch.positions[record],
                  with_endings_ ? batch.record(record) : batch.bodies[record]);
    };
    variants_.for_each(worker, batch, [&](size_t record) { return answers[record] != 0; }, add);
    rows.flush();
  }

 private:
  Variants& variants_;
  Details& details_;
  const size_t operand_;
  const bool with_endings_;
};

Difference::Difference(const Runtime& runtime, std::array<Scanner*, 2> operands, Comparison& comparison,
                       bool will_print)
    : runtime_(runtime),
      operands_(operands),
      type_(operands[0]->format().keys.type),
      will_print_(will_print),
      variants_(runtime.plan, type_, comparison) {}

void Difference::count(Shares& shares, const std::function<void(size_t operand, ScanConsumer&)>& scan) {
  Times times(operands_);
  Grouping variants(runtime_, {times.state()});
  for (size_t operand = 0; operand < operands_.size(); ++operand) {
    times.begin_operand(operand);
    VariantCounter counter(variants_, times, variants, !has_counted_keyless_);
    scan(operand, counter);
  }
  variants.finish();
  has_counted_keyless_ = true;
  RowSink& results = shares.results_to(*this);
  if (will_print_ && !details_) details_.emplace(runtime_, type_);

  const Plan half = with_fewer_buckets(runtime_.plan, 2), quarter = with_fewer_buckets(runtime_.plan, 4);
  Grouping keys({half, runtime_.monitor, runtime_.pages}, {{.count = true}, {}, wide_bits_of(type_)});
  Grouping uneven({quarter, runtime_.monitor, runtime_.pages}, {{.operands = true}, {}, wide_bits_of(type_)});
  VariantJudge judge(*this, times, keys, uneven);
  variants.reduce(judge);
  ChangesAsCounts changes(keys);
  uneven.reduce(changes);
  keys.reduce(results);
}

void Difference::take(unsigned worker, const AnyRows& keys) {
  const Columns& rows = columns_of(keys);
  uint64_t counts[change::changed + 1] = {};
  uint8_t differ[batch_capacity];
  for (size_t i = 0; i < rows.size; ++i) {
    differ[i] = rows.counts[i] >> change_shift != 0;
    if (differ[i] != 0) ++counts[change_in(rows.counts[i])];
  }
  keys_ += rows.size;
  removed_ += counts[change::removed];
  added_ += counts[change::added];
  changed_ += counts[change::changed];
  const auto note_those_that_differ = [&]<typename Key>(const Rows<Key>& lane) {
    RowBuffer<Key> room;
    note(worker, room.pick(lane, differ, true));
  };
  if (details_) std::visit(note_those_that_differ, keys);
}

void Difference::note(unsigned worker, const AnyRows& keys) {
  details_->keys.keys().take(worker, keys);
  KeySpeller speller(type_);
  const Rows<Bytes> spelled = speller.spell(keys);
  RowBuilder rows([&](const Rows<Bytes>& some) { details_->by_key.add(worker, some); });
  for (size_t i = 0; i < spelled.size; ++i) {
    if (spelled.keys[i].empty()) details_->keyless_differ = true;
    rows.add_tagged(spelled.keys[i], ChangePrinter::key, change_in(spelled.counts[i]));
  }
  rows.flush();
}

void Difference::print(Emitter& emitter, bool as_json) {
  details_->keys.keys().finish();
  details_->keys.settle(operands_, runtime_.plan.resident);
  // Variants come out of their Grouping in no order, so the uneven ones are a sample of the records to come.
  details_->by_variant.sample_is_in(0.5);
  for (size_t operand = 0; operand < operands_.size(); ++operand) {
    RecordPicker(*this, emitter, operand, !as_json).run(runtime_, *operands_[operand], true, true);
  }
  details_->keys.clear();
  drop_partners();
  ChangePrinter printer(emitter, as_json);
  drain_serially(details_->by_key, [&](unsigned /*worker*/, const Rows<Bytes>& rows) { printer.take(rows); });
  printer.finish();
}

// The records of a variant that is even have nothing in front of them, and find that none is `left`.
void Difference::drop_partners() {
  uint64_t left[2] = {}, partners[2] = {};
  drain_serially(details_->by_variant, [&](unsigned worker, const Rows<Bytes>& items) {
    RowBuilder rows([&](const Rows<Bytes>& some) { details_->by_key.add(worker, some); });
    char room[longest_typed_key + key_padding];
    for (size_t i = 0; i < items.size; ++i) {
      const TaggedKey item(items.keys[i]);
      const size_t side = item.tag % 2;
      if (item.tag < record_before) {
        left[side] = item.number;
        partners[0] = partners[1] = std::min(left[0], left[1]);
      } else if (left[side] > 0) {
        --left[side];
        if (partners[side] > 0) {
          --partners[side];
          continue;
        }
        rows.add_tagged(variants_.key_of(item.front.substr(sizeof(uint32_t)), room),
                        static_cast<uint8_t>(ChangePrinter::old_record + side), item.number, items.payloads[i]);
      }
    }
    rows.flush();
  });
}

}  // namespace hashcut
