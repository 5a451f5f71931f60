#include "tools/cli/running/settings.h"

#include <climits>

#include "core/keys/parts.h"

namespace hashcut::cli {
namespace {

// Blanks belong to the value, unless one stands before the operator too.
Condition read_condition(const Value& value) {
  const std::string_view text = value.text;
  const size_t equals = text.find('=');
  const bool negated = equals != std::string::npos && equals > 0 && text[equals - 1] == '!';
  const std::string_view part = text.substr(0, negated ? equals - 1 : equals);
  if (equals == std::string::npos || trim_blanks(part).empty() || part.ends_with('<') || part.ends_with('>')) {
    throw value.wanted("PART=VALUE or PART!=VALUE");
  }
  std::string_view wanted = text.substr(equals + 1);
  if (wanted.starts_with("= ") && is_blank(part.back())) throw value.wanted("written with one =");
  while (is_blank(part.back()) && !wanted.empty() && is_blank(wanted.front())) wanted.remove_prefix(1);
  return {std::string(trim_blanks(part)), std::string(wanted), !negated};
}

unsigned read_part(std::string label, std::string_view text, unsigned least, unsigned most) {
  return static_cast<unsigned>(Value{std::move(label), std::string(text)}.whole(least, most));
}

Slice read_slice(const Value& value) {
  std::vector<std::string_view> parts = pieces(value.text, '/');
  if (parts.size() != 2) throw value.wanted("I/N, such as 1/4");
  unsigned count = read_part("N in --slice I/N", parts[1], 1, INT_MAX);
  return {read_part("I in --slice I/N", parts[0], 1, count), count};
}

Mask read_mask(const Value& value) {
  std::vector<std::string_view> parts = pieces(value.text, ',');
  if (parts.size() > 2) throw value.wanted("one or two prefix lengths, such as 24 or 24,48");
  for (std::string_view& part : parts) part.remove_prefix(part.starts_with('/') ? 1 : 0);
  Mask mask;
  mask.v4 = read_part("V4 in --mask V4[,V6]", parts[0], 0, 32);
  if (parts.size() == 2) mask.v6 = read_part("V6 in --mask V4,V6", parts[1], 0, 128);
  return mask;
}

RecordOptions read_records(const Arguments& arguments) {
  RecordOptions records;
  records.raw = arguments.has(option::raw);
  records.nul_terminated = arguments.has(option::zero_terminated);
  records.header = arguments.has(option::header);
  records.counted = arguments.has(option::counted);
  records.as_lines = arguments.has(option::as_lines);
  records.quoted = arguments.has(option::quoted);
  if (auto value = arguments.value(option::binary)) {
    records.binary = value->choice(option::binary.choices(), {Binary::u32, Binary::i32, Binary::u64, Binary::i64});
  }
  for (const Value& value : arguments.values(option::exclude)) records.exclude.push_back(value.text);
  for (const Value& value : arguments.values(option::where)) records.where.push_back(read_condition(value));
  if (auto value = arguments.value(option::weight)) records.weight = value->text;
  if (auto value = arguments.value(option::invalid)) {
    records.invalid = value->choice(option::invalid.choices(), {Invalid::skip, Invalid::fail});
  }
  if (auto value = arguments.value(option::slice)) records.slice = read_slice(*value);
  return records;
}

KeyOptions read_keys(const Arguments& arguments) {
  arguments.refuse_together(option::integers, option::addresses);
  KeyOptions keys;
  if (arguments.has(option::integers)) keys.type = KeyType::integer;
  if (arguments.has(option::addresses)) keys.type = KeyType::address;
  keys.fold_case = arguments.has(option::ignore_case);
  keys.trim = arguments.has(option::trim);
  if (auto value = arguments.value(option::mask)) keys.mask = read_mask(*value);
  return keys;
}

}  // namespace

void read_job(const Arguments& arguments, JobOptions& options) {
  options.records = read_records(arguments);
  options.keys = read_keys(arguments);
  options.resources = read_resources(arguments);
}

void read_set_job(const Arguments& arguments, SetOptions& options) {
  read_job(arguments, options);
  options.rows = arguments.has(option::rows);
  if (auto value = arguments.value(option::order)) {
    options.order = value->choice(option::order.choices(), {Order::input, Order::key, Order::any});
  }
}

std::optional<FilterLayout> read_layout(const Arguments& arguments) {
  auto value = arguments.value(option::layout);
  if (!value) return std::nullopt;
  return value->choice(option::layout.choices(), {FilterLayout::blocked, FilterLayout::classic});
}

bool wants_json(const Arguments& arguments) {
  auto value = arguments.value(option::format);
  return value && value->choice(option::format.choices(), {false, true});
}

}  // namespace hashcut::cli
