#include "core/parse/record_format.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>

#include <algorithm>
#include <charconv>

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
  const auto add_part = [&](const std::string& name) {
    refuse_if(name.empty(), "--where and --weight need a field number, a column name or a JSON path");
    parts.push_back({name, is(Selector::Kind::json) ? std::nullopt : field_number(name)});
  };
  for (const Condition& condition : records.where) add_part(condition.part);
  if (records.weight) add_part(*records.weight);
  named_columns = !is(Selector::Kind::json) &&
                  std::ranges::any_of(parts, [](const Part& part) { return !part.field && !part.name.empty(); });
  csv = named_columns || (records.quoted && records.delimiter && !is(Selector::Kind::json));
  check(*this);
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
