#include "tests/support/sample_rows.h"

#include <algorithm>
#include <deque>

#include "core/base/workers.h"
#include "core/keys/key_bytes.h"

namespace hashcut::test {
namespace {

std::string sample_key(KeyType type, uint64_t id) {
  const uint64_t mixed = id * 0x9e3779b97f4a7c15;
  char room[longest_typed_key + key_padding];
  if (type == KeyType::text) return std::string(id % 997 == 0 ? 6000 : id % 20, 'k') + std::to_string(mixed);
  if (type == KeyType::integer) {
    const uint64_t bits = id % 4 == 0 ? id : id % 4 == 1 ? -id : mixed;
    return std::string(put_key(room, Integer{bits, id % 2 == 1 && bits >> 63 != 0}));
  }
  const Address addresses[] = {Address::from_v4(mixed >> 32), {id}, {Uint128{mixed} << 64}, {~Uint128{mixed}}};
  return std::string(put_key(room, addresses[id % 4]));
}

template <typename Key>
struct Batch : RowBuffer<Key> {
  void add(Key key, const SampleRow& row, Bytes payload) {
    this->keys[size] = key;
    std::tie(this->counts[size], this->positions[size], this->operands[size]) =
        std::tie(row.count, row.position, row.operands);
    std::tie(this->sums[size], this->minima[size], this->maxima[size]) = std::tie(row.sum, row.minimum, row.maximum);
    this->payloads[size++] = payload;
  }
  Rows<Key> rows() const {
    Rows<Key> view(this->keys, {size});
    for_each_column([](auto* room, auto& column) { column = room; }, *this, view);
    return view;
  }

  size_t size = 0;
};

}  // namespace

SampleRows sample_rows(Random& random, KeyType type, size_t rows, uint64_t keys) {
  SampleRows sample;
  for (size_t i = 0; i < rows; ++i) {
    const uint64_t id = random.below(random.one_in(2) ? keys : 20);
    const Int128 value = Int128{static_cast<int64_t>(random.next())} * (int64_t{1} << 30) >> random.below(94);
    sample.push_back({sample_key(type, id), random.pick<uint64_t>({0, 1, 1, 1, 2, 300, 1ULL << 40}),
                      i * 0x9e3779b1 % (1ULL << 32), 1ULL << random.below(64), value, value, value});
  }
  return sample;
}

SampleRows merged(const SampleRows& rows, const State& state) {
  SampleRows result;
  for (const SampleRow& row : in_key_order(rows)) {
    const bool is_new = result.empty() || result.back().key != row.key;
    SampleRow& into = is_new ? result.emplace_back(SampleRow{row.key}) : result.back();
    if (state.count) into.count += row.count;
    if (state.position == Position::first && (is_new || row.position < into.position)) into.position = row.position;
    if (state.position == Position::last && row.position > into.position) into.position = row.position;
    if (state.operands) into.operands |= row.operands;
    if (state.sum) into.sum += row.sum;
    if (state.minimum && (is_new || row.minimum < into.minimum)) into.minimum = row.minimum;
    if (state.maximum && (is_new || row.maximum > into.maximum)) into.maximum = row.maximum;
  }
  return result;
}

SampleRows in_key_order(SampleRows rows) {
  std::ranges::sort(rows, {}, &SampleRow::key);
  return rows;
}

void give(const SampleRows& rows, KeyType type, unsigned workers, RowSink& sink) {
  run_tasks(workers, (rows.size() + batch_size - 1) / batch_size, [&](unsigned worker, size_t task) {
    std::deque<std::string> texts;
    const auto padded = [&](const std::string& text) {
      return Bytes(texts.emplace_back(text + std::string(key_padding, 'x')).data(), text.size());
    };
    const auto lanes = std::make_unique<PerLane<Batch>>();
    for (size_t i = task * batch_size; i < std::min(rows.size(), (task + 1) * batch_size); ++i) {
      const Bytes key = padded(rows[i].key), payload = padded(rows[i].payload);
      if (type == KeyType::text) {
        lanes->texts.add(key, rows[i], payload);
      } else if (type == KeyType::integer) {
        const Integer integer = integer_of(key);
        is_number(integer) ? lanes->numbers.add(number_of(integer), rows[i], payload)
                           : lanes->wide_numbers.add(wide_number_of(integer), rows[i], payload);
      } else {
        const Address address = address_of(key);
        address.is_v4() ? lanes->numbers.add(static_cast<uint32_t>(address.bits), rows[i], payload)
                        : lanes->wide_numbers.add(wide_number_of(address), rows[i], payload);
      }
    }
    lanes->for_each_lane([&](const auto& lane) { sink.take(worker, lane.rows()); });
  });
}

void RowCollector::append(const AnyRows& any_rows, SampleRows& to) const {
  KeySpeller speller(type_);
  const Rows<Bytes> batch = speller.spell(any_rows);
  for (size_t i = 0; i < batch.size; ++i) {
    to.push_back(
        {std::string(batch.keys[i]), state_.count ? batch.count(i) : 0, state_.has_position() ? batch.positions[i] : 0,
         state_.operands ? batch.operands[i] : 0, state_.sum ? batch.sums[i] : 0, state_.minimum ? batch.minima[i] : 0,
         state_.maximum ? batch.maxima[i] : 0, batch.payloads != nullptr ? std::string(batch.payloads[i]) : ""});
  }
}

void RowCollector::take(unsigned worker, const AnyRows& batch) {
  end_turn(worker);
  const std::lock_guard lock(mutex_);
  append(batch, rows);
}

bool RowCollector::take_early(unsigned worker, const AnyRows& batch) {
  const std::lock_guard lock(mutex_);
  if (!early_[worker].empty()) return false;
  append(batch, early_[worker]);
  return true;
}

void RowCollector::end_turn(unsigned worker) {
  const std::lock_guard lock(mutex_);
  std::ranges::copy(std::exchange(early_[worker], {}), std::back_inserter(rows));
}

}  // namespace hashcut::test
