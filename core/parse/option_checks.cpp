#include "core/parse/option_checks.h"

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/keys/decimal.h"
#include "core/keys/time_text.h"
#include "core/parse/pattern.h"

namespace hashcut {
namespace {

constexpr size_t most_parts = 256;

void check_reading(const RecordFormat& format) {
  const RecordOptions& records = format.records;
  refuse_if(format.parts.size() > most_parts, fmt::format("at most {} parts can be selected", most_parts));
  refuse_if((records.delimiter || records.quoted) && format.is(Selector::Kind::record) && format.parts.size() == 1 &&
                format.first_type() != KeyType::address && !format.csv && !format.lists_parts,
            "--delimiter and --quoted say how a record splits into fields; add -f to pick one");
  refuse_if(format.key_parts > 1 && format.keys.domain, "a key of several parts cannot be --domain; select one part");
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
      !records.json_records.empty() && (format.input_format != "json" || records.counted || records.nul_terminated),
      "--records says where JSON records lie, so it needs -j or -c, and goes with neither --counted nor -z");
  refuse_if(records.slice && (records.slice->index < 1 || records.slice->index > records.slice->count),
            "--slice I/N needs I from 1 to N");
  for (const std::string& expression : format.expressions()) Pattern::group_names(expression);
}

void check_measures(const RecordFormat& format) {
  const RecordOptions& records = format.records;
  refuse_if(records.by && !format.has_counts(), "--by says what to do with weights; add --weight PART");
  refuse_if(records.distinct && format.has_counts(), "--distinct is the measure, so leave out --weight and --counted");
  const auto every = records.every.value_or(std::chrono::seconds(1)).count();
  refuse_if(every < 1 || seconds_a_day % every != 0, "--every must divide a day, as 30s, 5m, 1h and 1d do");
  refuse_if(records.since && records.until && *records.since >= *records.until,
            "--since is not before --until, so no record could be kept");
  for (const Condition& condition : records.where) {
    const bool compares = condition.test != Condition::Test::equals && condition.test != Condition::Test::matches;
    refuse_if(compares && !parse_decimal(condition.value),
              fmt::format("< and > compare numbers, and {} is none; for times, use --since and --until",
                          excerpt(condition.value)));
  }
}

}  // namespace

void check_options(const RecordFormat& format) {
  check_reading(format);
  check_measures(format);
}

}  // namespace hashcut
