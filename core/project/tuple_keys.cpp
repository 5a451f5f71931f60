// The part of KeyMaker that makes larger keys of the selected one: tuples, and the pairs of --distinct.
#include "core/keys/parts.h"
#include "core/project/key_maker.h"

namespace hashcut {

// Replaces the keys of all lanes with texts, in the order of their records. `remake` may give a gap.
template <typename Remake>
void KeyMaker::remake_keys(size_t size, Remake remake) {
  Bytes* const by_record = texts_.payloads;
  char spelled[batch_capacity * longest_typed_key + 2 * key_padding];
  std::fill_n(by_record, size, Bytes());
  const auto spell = [&](auto& lane) {
    for (size_t i = 0, count = std::exchange(lane.size, 0); i < count; ++i) {
      char* const room = spelled + key_padding + lane.records[i] * longest_typed_key;
      by_record[lane.records[i]] = put_key(room, lane.keys[i], format_.first_type());
    }
  };
  spell(numbers_);
  spell(wide_numbers_);
  for (size_t i = 0; i < texts_.size; ++i) by_record[texts_.records[i]] = texts_.keys[i];
  size_t kept = 0;
  for (size_t record = 0; record < size; ++record) {
    const Bytes key = by_record[record].data() == nullptr ? Bytes() : remake(by_record[record], record);
    texts_.keys[kept] = key;
    texts_.records[kept] = static_cast<uint16_t>(record);
    kept += !key.empty();
  }
  texts_.size = kept;
}

void KeyMaker::make_intervals(size_t size) {
  const bool counts_runs = format_.counts_runs();
  for (size_t first = 0, end = 0; first < size; first = end) {
    const char* const interval = room_for_intervals() + first * interval_size;
    const auto is_alike = [&](size_t record) {
      return load<uint64_t>(room_for_intervals() + record * interval_size) == load<uint64_t>(interval);
    };
    for (end = first + 1; counts_runs && end < size && is_alike(end);) ++end;
    texts_.counts[texts_.size] = end - first;
    texts_.add({interval, interval_size}, first);
  }
}

void KeyMaker::make_tuples(const Column* columns, size_t size) {
  remake_keys(size, [&](Bytes selected, size_t record) {
    const Bytes tuple = make_tuple(selected, columns, record);
    if (tuple.empty()) lacks_key(tuple, record);
    return tuple;
  });
}

std::string_view KeyMaker::make_tuple(Bytes selected, const Column* columns, size_t record) {
  const bool is_typed = format_.first_type() != KeyType::text;
  const Bytes group = format_.group_part ? join({columns + *format_.group_part, 1}, record) : Bytes();
  const Bytes rest = is_typed && format_.key_parts > 1 ? join({columns + 1, format_.key_parts - 1}, record) : Bytes();
  if (!is_there(group)) return group;
  if (!is_there(rest)) return rest;
  if (format_.first_type() == KeyType::address && is_range(selected)) {
    fail(record, "a range cannot be one of several parts; give its prefix length with --mask");
  }
  // A tuple is copied to be printed.
  const size_t size = group.size() + selected.size() + rest.size();
  if (size > plan_.tuple_limit) throw TooLong{"the key of several parts", &Plan::tuple_limit, size, record};
  char* const tuple = scratch_.take(interval_size + longest_leading_part(group) + size);
  char* to = tuple;
  if (format_.shape.kinds.front() == KeyShape::Kind::interval) {
    to = std::copy_n(room_for_intervals() + record * interval_size, interval_size, to);
  }
  if (format_.group_part) to = put_leading_part(to, group, KeyType::text);
  to = put_padded(to, selected);
  return between(tuple, rest.empty() ? to : put_padded(to, rest));
}

void KeyMaker::make_pairs(const Column& values, size_t size) {
  remake_keys(size, [&](Bytes key, size_t record) {
    const Bytes value = values[record];
    if (value.empty()) return lacks_key(value, record, "no value for --distinct"), value;
    const size_t most = longest_varint + key.size() + value.size();
    if (most > plan_.record_limit) throw TooLong{"the key with its value", &Plan::record_limit, most, record};
    char* const pair = scratch_.take(most);
    return between(pair, put_pair(pair, key, value));
  });
}

}  // namespace hashcut
