// All records take each step together, so none waits for its own last load and the branches repeat.
#include "core/parse/json_shape.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "core/keys/json_token.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/parse/json_shape.cpp"
#include <hwy/foreach_target.h>

#include "core/keys/block.h"

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

using JsonRest = JsonBacklog::Record;

HWY_INLINE bool skip_text(JsonRest& rest, std::string_view text) {
  if (text.size() > static_cast<size_t>(rest.end - rest.at)) return false;
  const char* const start = std::exchange(rest.at, rest.at + text.size());
  if (text.size() > 16) return between(start, rest.at) == text;
  const size_t size = text.size();
  const uint64_t first = (load<uint64_t>(start) ^ load<uint64_t>(text.data())) & low_bits(8 * size);
  const uint64_t second =
      (load<uint64_t>(start + 8) ^ load<uint64_t>(text.data() + 8)) & low_bits(8 * (size - std::min<size_t>(size, 8)));
  return (first | second) == 0;
}

HWY_INLINE bool skip_string(JsonRest& rest, bool allows_escapes) {
  for (++rest.at; rest.at < rest.end;) {
    const uint64_t stops = bytes_where(rest.at, [](auto tag, auto bytes) HWY_ATTR {
      return hn::Or(hn::Or(hn::Eq(bytes, hn::Set(tag, '"')), hn::Eq(bytes, hn::Set(tag, '\\'))),
                    hn::Lt(bytes, hn::Set(tag, ' ')));
    });
    rest.at += std::countr_zero(stops);
    if (stops == 0) continue;
    const char stop = *rest.at++;
    if (stop == '"') return rest.at <= rest.end;
    if (stop != '\\' || !allows_escapes || rest.at >= rest.end || static_cast<int8_t>(*rest.at++) < ' ') return false;
  }
  return false;
}

HWY_INLINE bool skip_literal(JsonRest& rest, char follower) {
  const std::string_view token(rest.at, static_cast<size_t>(std::countr_zero(bytes_equal(rest.at, follower))));
  rest.at += token.size();
  return rest.at < rest.end && !token.empty() && is_json_literal(token);
}

[[gnu::flatten]] void read_group(JsonBacklog& backlog, const JsonShape& shape) {
  const JsonBacklog::Group group = backlog.groups[--backlog.groups_size];
  JsonRest rests[batch_capacity];
  size_t alike = std::exchange(backlog.size, group.first) - group.first;
  std::copy_n(backlog.records + group.first, alike, rests);
  // Keeps the records that `passes` gets through, and makes a group of the others.
  const auto sift = [&](size_t value, auto passes) HWY_ATTR {
    const size_t first = backlog.size;
    size_t kept = 0, waiting = first;
    for (const JsonRest& before : std::span(rests, alike)) {
      JsonRest rest = before;
      if (passes(rest, kept)) [[likely]] {
        rests[kept++] = rest;
      } else {
        backlog.records[waiting++] = before;
      }
    }
    if (waiting > first) backlog.groups[backlog.groups_size++] = {first, value};
    backlog.size = waiting;
    backlog.partings += waiting - first;
    alike = kept;
  };
  const auto text_before = [&](size_t value) {
    const char* begin =
        value == 0 ? shape.model.data() : shape.values[value - 1].data() + shape.values[value - 1].size();
    return between(begin,
                   value < shape.values.size() ? shape.values[value].data() : shape.model.data() + shape.model.size());
  };

  std::string_view texts[batch_capacity];
  auto pick = std::ranges::lower_bound(shape.picks, group.checked_values, {}, &JsonShape::Pick::value);
  for (size_t value = group.checked_values; value < shape.values.size() && alike > 0; ++value) {
    const std::string_view text = text_before(value);
    const char follower = text_before(value + 1).front();
    const bool picked = pick != shape.picks.end() && pick->value == value;
    sift(value, [&](JsonRest& rest, size_t place) HWY_ATTR {
      if (!skip_text(rest, text)) return false;
      const char* const token = rest.at;
      if (!(*token == '"' ? skip_string(rest, !picked) : skip_literal(rest, follower))) return false;
      if (picked) texts[place] = json_token_text(between(token, rest.at));
      return true;
    });
    for (; pick != shape.picks.end() && pick->value == value; ++pick) {
      for (size_t i = 0; i < alike; ++i) pick->column[rests[i].index] = texts[i];
    }
  }
  const std::string_view ending = text_before(shape.values.size());
  sift(shape.values.size(),
       [&](JsonRest& rest, size_t /*place*/) HWY_ATTR { return skip_text(rest, ending) && rest.at == rest.end; });
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(read_group);

void JsonBacklog::add(size_t index, std::string_view text) {
  if (size == 0) groups[groups_size++] = {0, 0};
  records[size++] = {text.data(), text.data() + text.size(), static_cast<uint16_t>(index)};
}

size_t JsonBacklog::take() {
  if (groups[groups_size - 1].first == size) --groups_size;
  return records[--size].index;
}

void JsonBacklog::read_alike(const JsonShape& shape) { HWY_DYNAMIC_DISPATCH(read_group)(*this, shape); }

}  // namespace hashcut
#endif
