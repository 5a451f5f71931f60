#include "tools/cli/running/settings.h"

#include <climits>

#include "core/keys/parts.h"
#include "core/keys/time_text.h"
#include "core/project/record_times.h"

namespace hashcut::cli {
namespace {

// Blanks belong to the value, unless one stands before the operator too.
Condition read_condition(const Value& value) {
  using Test = Condition::Test;
  struct Operator {
    std::string_view sign;
    Test test;
    bool holds = true;
  };
  constexpr Operator operators[] = {{"!=", Test::equals, false}, {"!~", Test::matches, false}, {"<=", Test::at_most},
                                    {">=", Test::at_least},      {"=", Test::equals},          {"~", Test::matches},
                                    {"<", Test::less},           {">", Test::greater}};
  const std::string_view text = value.text;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto* found =
        std::ranges::find_if(operators, [&](const Operator& each) { return text.substr(at).starts_with(each.sign); });
    if (found == std::end(operators)) continue;
    const std::string_view part = text.substr(0, at);
    std::string_view wanted = text.substr(at + found->sign.size());
    if (trim_blanks(part).empty()) break;
    if (is_blank(part.back()) && found->sign == "=" && wanted.find_first_of("=~<>") == 0 && wanted.find(' ') == 1)
      break;
    while (is_blank(part.back()) && !wanted.empty() && is_blank(wanted.front())) wanted.remove_prefix(1);
    return {std::string(trim_blanks(part)), std::string(wanted), found->holds, found->test};
  }
  throw value.wanted("PART OP VALUE, with one of = != < <= > >= ~ !~");
}

std::chrono::sys_seconds read_moment(const Value& value, const std::optional<std::string>& zone) {
  // One for all options, and all jobs of a batch.
  static const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  if (const auto moment = parse_moment(value.text, zone, now)) return *moment;
  throw value.wanted(
      "a time such as 2027-01-02, 2027-01-02T10:15:32+01:00 or @1798884932, or a span back from now such as 2h");
}

void read_times(const Arguments& arguments, RecordOptions& records) {
  if (auto value = arguments.value(option::zone)) records.zone = value->text;
  if (auto value = arguments.value(option::since)) records.since = read_moment(*value, records.zone);
  if (auto value = arguments.value(option::until)) records.until = read_moment(*value, records.zone);
  if (auto value = arguments.value(option::every)) {
    const auto span = parse_span(value->text);
    if (!span) throw value->wanted("a span such as 30s, 5m, 1h or 1d");
    records.every = std::chrono::seconds(*span);
  }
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
  records.quoted = arguments.has(option::quoted);
  if (auto value = arguments.value(option::binary)) {
    records.binary = value->choice(option::binary.choices(), {Binary::u32, Binary::i32, Binary::u64, Binary::i64});
  }
  for (const Value& value : arguments.values(option::exclude)) records.exclude.push_back(value.text);
  for (const Value& value : arguments.values(option::where)) records.where.push_back(read_condition(value));
  if (auto value = arguments.value(option::weight)) records.weight = value->text;
  if (auto value = arguments.value(option::by))
    records.by = value->choice(option::by.choices(), {By::sum, By::min, By::max, By::mean});
  if (auto value = arguments.value(option::distinct_part)) records.distinct = value->text;
  if (auto value = arguments.value(option::per)) records.per = value->text;
  if (auto value = arguments.value(option::step))
    records.step = value->choice(option::step.choices(), {Step::read, Step::group, Step::merge});
  read_times(arguments, records);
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
  keys.domain = arguments.has(option::domain);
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
  if (auto value = arguments.value(option::keep)) {
    if (!options.rows) throw usage_error("--keep chooses among rows; add --rows");
    options.keep = value->choice(option::keep.choices(), {KeptRows::first, KeptRows::last, KeptRows::all});
  }
  if (auto value = arguments.value(option::order)) {
    options.order = value->choice(option::order.choices(), {Order::input, Order::key, Order::any});
  }
}

std::optional<FilterLayout> read_layout(const Arguments& arguments) {
  auto value = arguments.value(option::layout);
  if (!value) return std::nullopt;
  return value->choice(option::layout.choices(), {FilterLayout::blocked, FilterLayout::classic});
}

std::optional<Output::Format> read_format(const Arguments& arguments) {
  using Format = Output::Format;
  for (const Option* option : {&option::format, &option::key_format}) {
    if (auto value = arguments.value(*option)) {
      return value->choice(option->choices(), {Format::plain, Format::json, Format::csv, Format::table});
    }
  }
  return std::nullopt;
}

}  // namespace hashcut::cli
