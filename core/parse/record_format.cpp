#include "core/parse/record_format.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "core/base/text.h"
#include "core/parse/header.h"
#include "core/parse/log_format.h"
#include "core/parse/option_checks.h"
#include "core/parse/pattern.h"

namespace hashcut {
namespace {

std::optional<int> field_number(const std::string& text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::vector<RecordFormat::Part> key_parts_of(const Selector& selector) {
  if (selector.kind == Selector::Kind::record) return {{"", 0}};
  refuse_if(selector.parts.empty(), "a selector needs at least one part");
  if (selector.kind == Selector::Kind::regex) {
    refuse_if(selector.parts.size() > 1, "--regex takes one expression; use groups for several parts");
    return std::vector<RecordFormat::Part>(std::max<size_t>(1, Pattern::group_names(selector.parts[0]).size()));
  }
  std::vector<RecordFormat::Part> parts;
  for (const std::string& name : selector.parts) {
    refuse_if(name.empty(), "a selector has an empty part; remove the stray comma");
    const bool is_column = selector.kind == Selector::Kind::columns;
    parts.push_back({selector.kind == Selector::Kind::fields ? "" : name,
                     selector.kind == Selector::Kind::json ? std::nullopt : field_number(name), is_column});
    refuse_if(
        selector.kind == Selector::Kind::fields && !parts.back().field,
        fmt::format("{} is not a field number; list several as 1,2,3, or use --column for a name", excerpt(name)));
  }
  return parts;
}

// The name of the format that the options settle, if they do.
std::string input_format_of(const Operand& operand, const RecordOptions& records) {
  std::vector<std::string> names;
  if (operand.input_format) {
    std::vector<std::string> known{"csv", "w3c", "zeek", "json", "logfmt"};
    for (const LogFormat& log : known_log_formats()) known.push_back(log.name);
    refuse_if(!std::ranges::contains(known, *operand.input_format),
              missing_name("input format", *operand.input_format, known).what());
    names.push_back(*operand.input_format);
  }
  if (operand.log_format) names.emplace_back("template");
  if (operand.pattern) names.emplace_back("pattern");
  const bool has_paths = operand.selector.kind == Selector::Kind::columns && !records.json_records.empty();
  if (operand.selector.kind == Selector::Kind::json || has_paths) names.emplace_back("json");
  refuse_if(!names.empty() && std::ranges::count(names, names[0]) != std::ssize(names),
            "-j, --input-format, --log-format and --pattern each say how records are read; give one");
  return names.empty() ? "" : names[0];
}

// With --ip and no selector, a pattern's `client` is the key.
Selector selector_of(const Operand& operand, const KeyOptions& keys) {
  const bool takes_client = operand.selector.kind == Selector::Kind::record && keys.type == KeyType::address &&
                            operand.pattern && std::ranges::contains(Pattern::group_names(*operand.pattern), "client");
  return takes_client ? Selector{Selector::Kind::columns, {"client"}} : operand.selector;
}

std::vector<std::string> names_of(const Selector& selector) {
  if (selector.kind != Selector::Kind::regex)
    return selector.parts.empty() ? std::vector<std::string>{"key"} : selector.parts;
  std::vector<std::string> names = Pattern::group_names(selector.parts[0]);
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) names[i] = std::to_string(i + 1);
  }
  return names.empty() ? std::vector<std::string>{"key"} : names;
}

KeyShape shape_of(const Selector& selector, const KeyOptions& keys, const RecordOptions& records) {
  using Kind = KeyShape::Kind;
  KeyShape shape{keys};
  const auto add = [&](Kind kind, const std::vector<std::string>& names) {
    shape.kinds.push_back(kind);
    shape.names.insert(shape.names.end(), names.begin(), names.end());
  };
  const bool is_typed = keys.type != KeyType::text;
  const bool interval_is_key = records.every && selector.kind == Selector::Kind::record && !is_typed;
  if (records.every && !interval_is_key) add(Kind::interval, {"time"});
  if (records.per) add(Kind::group, {*records.per});
  shape.leading = shape.kinds.size();
  const std::vector<std::string> names = names_of(selector);
  if (interval_is_key) {
    add(Kind::interval, {"time"});
  } else {
    if (is_typed) add(Kind::typed, {names[0]});
    if (!is_typed || names.size() > 1) add(Kind::texts, {names.begin() + (is_typed ? 1 : 0), names.end()});
  }
  if (shape.kinds.size() == 1 && !interval_is_key) shape.kinds.clear();
  return shape;
}

}  // namespace

KeyOptions settle_key_options(KeyOptions keys, const RecordOptions& records) {
  if (keys.mask) {
    refuse_if(keys.type == KeyType::integer, "--mask is for addresses, not for --int");
    refuse_if(keys.mask->v4 > 32 || keys.mask->v6 > 128, "--mask takes 0 to 32 for IPv4 and 0 to 128 for IPv6");
    keys.type = KeyType::address;
  }
  if (records.binary != Binary::none) {
    refuse_if(keys.type == KeyType::address, "--binary reads integers, not addresses");
    keys.type = KeyType::integer;
  }
  refuse_if(keys.domain && keys.type != KeyType::text, "--domain goes with none of --int, --ip, --mask and --binary");
  return keys;
}

RecordFormat::RecordFormat(const Operand& operand, RecordOptions record_options, const KeyOptions& key_options,
                           bool for_listing)
    : records(std::move(record_options)),
      keys(settle_key_options(key_options, records)),
      measure(measure_of(records)),
      shown_measure(named_measure(records)),
      selector(selector_of(operand, keys)),
      pattern(operand.pattern),
      time_format(operand.time_format),
      terminator(records.nul_terminated ? '\0' : '\n'),
      parts(key_parts_of(selector)),
      key_parts(parts.size()),
      lists_parts(for_listing) {
  if (operand.delimiter) records.delimiter = operand.delimiter;
  records.encoding = operand.encoding.value_or(records.encoding);
  records.json_records = operand.json_records.value_or(records.json_records);
  matches = records.also_match;
  if (operand.match) matches.push_back(*operand.match);
  input_format = input_format_of(operand, records);
  if (operand.log_format)
    log = std::make_shared<LogFormat>(LogFormat{"template", {LogTemplate::from_nginx(*operand.log_format)}});
  shape = shape_of(selector, keys, records);
  if (shape.is_tuple()) keys.type = KeyType::text;
  add_other_parts(operand);
  named_columns =
      !is(Selector::Kind::json) && (is(Selector::Kind::columns) || std::ranges::any_of(parts, &Part::is_named));
  csv = named_columns || (records.quoted && records.delimiter && !is(Selector::Kind::json));
  check_options(*this);
  key_origin = origin_of_keys();
  if (is_later_step()) read_counts_instead();
}

// The options have only said what the keys are. Tuples and pairs come as they are encoded.
void RecordFormat::read_counts_instead() {
  records = {.raw = records.raw, .nul_terminated = records.nul_terminated, .counted = true, .step = records.step};
  keys = keys.type == KeyType::text || measure == Measure::distinct ? KeyOptions{}
                                                                    : KeyOptions{keys.type, false, false, keys.mask};
  selector = {};
  parts = key_parts_of(selector);
  key_parts = 1;
  matches.clear();
  time_parts.clear();
  input_format.clear();
  log.reset();
  pattern.reset();
  group_part = weight_part = value_part = std::nullopt;
  named_columns = csv = false;
}

void RecordFormat::add_other_parts(const Operand& operand) {
  const auto add_part = [&](const std::string& name) {
    refuse_if(name.empty(), "a PART is a field number or a name, and cannot be empty");
    parts.push_back({name, is(Selector::Kind::json) ? std::nullopt : field_number(name)});
    return parts.size() - 1;
  };
  for (const Condition& condition : records.where) add_part(condition.part);
  if (records.per) group_part = add_part(*records.per);
  if (records.weight) weight_part = add_part(*records.weight);
  if (records.distinct) value_part = add_part(*records.distinct);
  if (needs_time()) {
    if (operand.time) time_parts = {add_part(*operand.time)};
    for (const char* name : {"time", "timestamp", "@timestamp", "ts"}) {
      if (operand.time) break;
      time_parts.push_back(parts.size());
      parts.push_back({.name = name, .is_guess = true});
    }
  }
  if (needs_time() || pattern) parts.push_back({.is_guess = true});
}

bool RecordFormat::may_be_table() const {
  return named_columns || lists_parts || (needs_time() && !records.counted) ||
         std::ranges::any_of(sharers, [](const RecordFormat* each) { return each->csv || each->may_be_table(); });
}

void RecordFormat::find_time(const std::function<bool(size_t part)>& has, Layout& layout) const {
  layout.time_parts.clear();
  for (const size_t part : time_parts) {
    if (parts[part].field || has(part)) layout.time_parts.push_back(part);
  }
}

std::optional<size_t> RecordFormat::telling_part(const Layout& layout) const {
  if (layout.kind == Layout::Kind::pattern) return parts.size() - 1;
  const auto named = std::ranges::find_if(parts, &Part::is_named);
  const bool may_misfit = layout.kind != Layout::Kind::fields && layout.kind != Layout::Kind::w3c;
  return may_misfit && named != parts.end() ? std::optional(named - parts.begin()) : std::nullopt;
}

RecordFormat list_format(const RecordFormat& input, const std::optional<std::string>& list_key) {
  using Kind = Selector::Kind;
  refuse_if(input.shape.is_tuple(),
            "a LIST of integers or addresses has one part for its key; select one, or leave out the key type");
  Operand operand;
  if (list_key && list_key != "0") {
    operand.selector = {field_number(*list_key) ? Kind::fields : Kind::columns, {*list_key}};
  } else if (!list_key && (input.is(Kind::columns) || input.is(Kind::json))) {
    operand.selector = input.selector;
  }
  const RecordOptions& records = input.records;
  const bool is_strict = (input.keys.type == KeyType::address || input.keys.domain) && records.invalid != Invalid::skip;
  RecordFormat format(operand,
                      {.raw = records.raw,
                       .nul_terminated = records.nul_terminated,
                       .encoding = records.encoding,
                       .invalid = is_strict ? Invalid::fail : records.invalid},
                      input.keys);
  format.records.quoted = records.quoted;
  const bool selects =
      !input.is(Kind::record) && std::ranges::none_of(std::span(input.parts).first(input.key_parts),
                                                      [](const auto& part) { return part.field == 0; });
  format.list = {list_key.has_value(), input.selector.kind, selects ? input.key_parts : 0, input.given_syntax(),
                 !list_key && input.key_origin == KeyOrigin::cells};
  return format;
}

FieldSyntax RecordFormat::given_syntax() const {
  using Kind = FieldSyntax::Kind;
  if (records.delimiter)
    return csv ? table_syntax(*records.delimiter) : FieldSyntax{Kind::separated, *records.delimiter};
  return {records.quoted ? Kind::bracketed : Kind::blanks};
}

FieldSyntax RecordFormat::table_syntax(char separator) const {
  return {separator == '\t' && !records.quoted ? FieldSyntax::Kind::tsv : FieldSyntax::Kind::csv, separator};
}

size_t RecordFormat::binary_width() const {
  if (records.binary == Binary::none) return 0;
  return records.binary == Binary::u32 || records.binary == Binary::i32 ? 4 : 8;
}

std::vector<std::string> RecordFormat::expressions() const {
  std::vector<std::string> all = records.exclude;
  all.insert(all.end(), matches.begin(), matches.end());
  if (pattern) all.push_back(*pattern);
  for (const Condition& condition : records.where) {
    if (condition.test == Condition::Test::matches) all.push_back(condition.value);
  }
  if (is(Selector::Kind::regex)) all.push_back(selector.parts[0]);
  return all;
}

KeyOrigin RecordFormat::origin_of_keys() const {
  if (csv || may_be_table() || input_format == "json" || (records.counted && !records.raw)) return KeyOrigin::cells;
  return !records.raw ? KeyOrigin::lines : records.counted ? KeyOrigin::raw_counts : KeyOrigin::raw_lines;
}

bool RecordFormat::looks_inside_records() const {
  return !is(Selector::Kind::record) || needs_names() || keys.type == KeyType::address;
}

}  // namespace hashcut
