// All records take each step together, so none waits for its own last load and the branches repeat.
#include <hashcut/scan/json_shape.h>

#include <hashcut/base/entries.h>

#include <simdjson.h>

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hashcut/scan/json_shape.cpp"
#include <hwy/foreach_target.h>

#include <hashcut/keys/block.h>

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

// What is left of a record that has had the shape so far.
struct JsonRest {
  const char* at;
  const char* end;
  uint16_t index;
  bool is_ascii;
};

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
      return hn::Or(hn::Or(bytes == hn::Set(tag, '"'), bytes == hn::Set(tag, '\\')), bytes < hn::Set(tag, ' '));
    });
    const uint64_t high = bytes_where(rest.at, [](auto tag, auto bytes) HWY_ATTR { return bytes > hn::Set(tag, 127); });
    rest.is_ascii &= (high & (stops - 1) & ~stops) == 0;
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

[[gnu::flatten]] JsonShape::Outcome match_shape(const JsonShape& shape, const std::string_view* records,
                                                std::span<uint16_t> indexes) {
  JsonRest rests[batch_capacity];
  size_t alike = 0, steps = 0;
  for (const uint16_t index : indexes) {
    rests[alike++] = {records[index].data(), records[index].data() + records[index].size(), index, true};
  }

  const char* shape_at = shape.model.data();
  std::string_view texts[batch_capacity];
  auto pick = shape.picks.begin();
  for (size_t value = 0; value < shape.values.size() && alike > 0; ++value) {
    const std::string_view text = between(shape_at, shape.values[value].data());
    shape_at = shape.values[value].data() + shape.values[value].size();
    const char follower = *shape_at;
    const bool picked = pick != shape.picks.end() && pick->value == value;
    steps += alike;
    for (JsonRest rest : std::span(rests, std::exchange(alike, 0))) {
      if (!skip_text(rest, text)) continue;
      const char* const token = rest.at;
      if (!(*token == '"' ? skip_string(rest, !picked) : skip_literal(rest, follower))) continue;
      if (picked) texts[alike] = json_token_text(between(token, rest.at));
      rests[alike++] = rest;
    }
    for (; pick != shape.picks.end() && pick->value == value; ++pick) {
      for (size_t i = 0; i < alike; ++i) pick->column[rests[i].index] = texts[i];
    }
  }

  const std::string_view ending = between(shape_at, shape.model.data() + shape.model.size());
  bool matches[batch_capacity] = {};
  for (JsonRest& rest : std::span(rests, alike)) {
    matches[rest.index] = skip_text(rest, ending) && rest.at == rest.end &&
                          (rest.is_ascii || simdjson::validate_utf8(records[rest.index]));
  }
  const size_t others =
      indexes.size() - std::ranges::remove_if(indexes, [&](uint16_t index) { return matches[index]; }).size();
  // The parser takes about four times as long for a value.
  return {others, 4 * (indexes.size() - others) * shape.values.size() > steps};
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(match_shape);

bool is_json_literal(std::string_view token) {
  // Most are short whole numbers, whose lengths a loop would mispredict.
  if (const uint64_t word = load<uint64_t>(token.data()) ^ 0x3030303030303030;
      token.size() - 1 < 8 && token.front() != '0') {
    if (((word | (word + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0) << (64 - 8 * token.size()) == 0) return true;
  }
  const char* at = token.data() + (token.front() == '-');
  const auto digits = [&at] {
    const char* const first = at;
    while (is_digit(*at)) ++at;
    return at != first;
  };
  if (*at == '0') {
    ++at;
  } else if (!digits()) {
    return token == "true" || token == "false" || token == "null";
  }
  if (*at == '.' && (++at, !digits())) return false;
  if (to_lower(*at) == 'e' && (at += at[1] == '+' || at[1] == '-' ? 2 : 1, !digits())) return false;
  return at == token.data() + token.size();
}

JsonShape::Outcome JsonShape::match(const std::string_view* records, std::span<uint16_t> indexes) const {
  return HWY_DYNAMIC_DISPATCH(match_shape)(*this, records, indexes);
}

}  // namespace hashcut
#endif
