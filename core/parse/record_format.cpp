#include "core/parse/record_format.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "core/base/text.h"
#include "core/parse/pattern.h"

namespace hashcut {
namespace {

constexpr size_t most_parts = 256;

void refuse_if(bool wrong, const std::string& message) {
  if (wrong) throw usage_error(message);
}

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
    return std::vector<RecordFormat::Part>(std::max<size_t>(1, Pattern::groups_in(selector.parts[0])));
  }
  std::vector<RecordFormat::Part> parts;
  for (const std::string& name : selector.parts) {
    refuse_if(name.empty(), "a selector has an empty part; remove the stray comma");
    parts.push_back({name, selector.kind == Selector::Kind::fields ? field_number(name) : std::nullopt});
    refuse_if(
        selector.kind == Selector::Kind::fields && !parts.back().field,
        fmt::format("{} is not a field number; list several as 1,2,3, or use --column for a name", excerpt(name)));
  }
  return parts;
}

void check(const RecordFormat& format) {
  const RecordOptions& records = format.records;
  refuse_if(format.parts.size() > most_parts, fmt::format("at most {} parts can be selected", most_parts));
  refuse_if(format.key_parts > 1 && format.keys.type != KeyType::text,
            "a key of several parts cannot be --int or --ip; select one part");
  refuse_if((records.delimiter || records.quoted) && format.is(Selector::Kind::record) && format.parts.size() == 1 &&
                format.keys.type != KeyType::address && !format.csv,
            "--delimiter and --quoted say how a record splits into fields; add -f to pick one");
  refuse_if(records.counted && records.weight, "--counted records have their count already; leave out --weight");
  refuse_if(records.counted && format.csv, "--counted reads COUNT<TAB>KEY, not CSV; use --column with --weight");
  refuse_if(records.raw && !records.encoding.empty(), "--raw keeps the bytes as they are; leave out --encoding");
  refuse_if(records.delimiter == format.terminator || (format.csv && records.delimiter == '"'),
            "the delimiter cannot be the end of a record or a quote");
  refuse_if(records.binary != Binary::none &&
                (!format.is(Selector::Kind::record) || format.parts.size() > 1 || format.pattern_count() > 0 ||
                 records.header || records.counted || !records.encoding.empty()),
            "--binary input has no lines, so it takes no selector, condition, weight, header or encoding");
  refuse_if(
      !records.json_records.empty() && (!format.is(Selector::Kind::json) || records.counted || records.nul_terminated),
      "--records says where JSON records lie, so it needs -j, and goes with neither --counted nor -z");
  refuse_if(records.slice && (records.slice->index < 1 || records.slice->index > records.slice->count),
            "--slice I/N needs I from 1 to N");
  if (format.match) Pattern::groups_in(*format.match);
  for (const std::string& expression : records.exclude) Pattern::groups_in(expression);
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
  return keys;
}

RecordFormat::RecordFormat(const Operand& operand, RecordOptions record_options, const KeyOptions& key_options)
    : records(std::move(record_options)),
      keys(settle_key_options(key_options, records)),
      selector(operand.selector),
      match(operand.match),
      terminator(records.nul_terminated ? '\0' : '\n'),
      parts(key_parts_of(selector)),
      key_parts(parts.size()) {
  if (operand.delimiter) records.delimiter = operand.delimiter;
  records.encoding = operand.encoding.value_or(records.encoding);
  records.json_records = operand.json_records.value_or(records.json_records);
  const auto add_part = [&](const std::string& name) {
    refuse_if(name.empty(), "--where and --weight need a field number, a column name or a JSON path");
    parts.push_back({name, is(Selector::Kind::json) ? std::nullopt : field_number(name)});
  };
  for (const Condition& condition : records.where) add_part(condition.part);
  if (records.weight) add_part(*records.weight);
  named_columns = !is(Selector::Kind::json) && std::ranges::any_of(parts, &Part::is_named);
  csv = named_columns || (records.quoted && records.delimiter && !is(Selector::Kind::json));
  check(*this);
}

RecordFormat list_format(const RecordFormat& input, const std::optional<std::string>& list_key) {
  using Kind = Selector::Kind;
  Operand operand;
  if (list_key && list_key != "0") {
    operand.selector = {field_number(*list_key) ? Kind::fields : Kind::columns, {*list_key}};
  } else if (!list_key && (input.is(Kind::columns) || input.is(Kind::json))) {
    operand.selector = input.selector;
  }
  const RecordOptions& records = input.records;
  const bool is_strict = input.keys.type == KeyType::address && records.invalid != Invalid::skip;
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
                 !list_key && input.key_origin() == KeyOrigin::cells};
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
  if (match) all.push_back(*match);
  if (is(Selector::Kind::regex)) all.push_back(selector.parts[0]);
  return all;
}

KeyOrigin RecordFormat::key_origin() const {
  if (records.counted && records.as_lines) return KeyOrigin::lines;
  if (csv || is(Selector::Kind::json) || (records.counted && !records.raw)) return KeyOrigin::cells;
  return !records.raw ? KeyOrigin::lines : records.counted ? KeyOrigin::raw_counts : KeyOrigin::raw_lines;
}

bool RecordFormat::looks_inside_records() const {
  return !is(Selector::Kind::record) || keys.type == KeyType::address || named_columns;
}

}  // namespace hashcut
