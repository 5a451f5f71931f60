#include "tests/support/job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hashcut/jobs/count.h>
#include <hashcut/jobs/diff.h>
#include <hashcut/jobs/distinct.h>
#include <hashcut/jobs/filter.h>
#include <hashcut/jobs/intersect.h>

#include <initializer_list>

namespace hashcut::test {

Statistics run_job(const Job& job, const Output& output) {
  const JobOptions& common = job;
  const SetOptions& set = job;
  const Operand& first = job.operands.front();
  switch (job.command) {
    case Command::top:
      return top({common, first, job.max}, output);
    case Command::count:
      return count({common, first, job.min, job.max, job.order}, output);
    case Command::distinct:
      return distinct({set, first}, output);
    case Command::once:
      return once({set, first}, output);
    case Command::at_most:
      return at_most(job.max, {set, first}, output);
    case Command::at_least:
      return at_least(job.min, {set, first}, output);
    case Command::diff:
      return diff({common, first, job.operands[1], job.ignore}, output);
    case Command::intersect:
      return intersect({set, job.operands}, output);
    case Command::subtract:
      return subtract({set, first, job.operands[1]}, output);
    default:
      return filter(
          {common, first, job.operands[1].paths[0], job.command == Command::filter_not_in, {}, {}, {}, job.show_match},
          output);
  }
}

namespace {

class Words : public std::vector<std::string> {
 public:
  void add_if(bool wanted, std::initializer_list<std::string> more) {
    if (wanted) insert(end(), more);
  }

  // For an enumeration whose first value is the default, and whose others have these names.
  template <typename Enum>
  void add_choice(const char* option, Enum value, std::initializer_list<const char*> names) {
    if (value != Enum{}) insert(end(), {option, names.begin()[static_cast<int>(value) - 1]});
  }
};

void add_command(Words& words, const Job& job) {
  const char* names[] = {"top",       "count",    "distinct", "once",   "at-most", "at-least",
                         "intersect", "subtract", "diff",     "filter", "filter"};
  words.emplace_back(names[static_cast<int>(job.command)]);
  const std::string max = std::to_string(job.max);
  words.add_if(job.command == Command::top, {"-n", max});
  words.add_if(job.command == Command::at_most, {max});
  words.add_if(job.command == Command::count && job.min > 0, {"--min", std::to_string(job.min)});
  words.add_if(job.command == Command::count && job.max < UINT64_MAX, {"--max", max});
  words.add_if(job.command == Command::at_least, {std::to_string(job.min)});
  words.add_if(job.rows, {"--rows"});
  words.add_choice("--keep", job.keep, {"last", "all"});
  words.add_if(job.show_match, {"--show-match"});
  for (const std::string& part : job.ignore) words.add_if(true, {"--ignore", part});
  words.add_choice("--order", job.order, {"input", "key", "count", "any"});
}

void add_operands(Words& words, const Job& job) {
  for (const Operand& operand : job.operands) {
    if (&operand == &job.operands.back()) {
      words.add_if(job.command == Command::intersect && job.operands.size() == 2, {"--with"});
      words.add_if(job.command == Command::subtract, {"--minus"});
      words.add_if(job.command == Command::diff, {"--with"});
      words.add_if(job.filters(), {job.command == Command::filter_in ? "--in" : "--not-in"});
    }
    words.insert(words.end(), operand.paths.begin(), operand.paths.end());
  }
}

void add_reading(Words& words, const RecordOptions& records, const Operand& operand) {
  const char* selectors[] = {"", "--field=", "--column=", "--json=", "--regex="};
  const Selector& selector = operand.selector;
  words.add_if(selector.kind != Selector::Kind::record,
               {fmt::format("{}{}", selectors[static_cast<int>(selector.kind)], fmt::join(selector.parts, ","))});
  words.add_if(operand.match.has_value(), {"--match", operand.match.value_or("")});
  for (const std::string& pattern : records.exclude) words.add_if(true, {"--exclude", pattern});
  for (const Condition& condition : records.where) {
    words.add_if(true, {"--where", condition.part + (condition.equal ? "=" : "!=") + condition.value});
  }
  words.add_if(records.raw, {"--raw"});
  words.add_if(records.nul_terminated, {"-z"});
  words.add_if(records.header, {"--header"});
  words.add_if(records.counted, {"--counted"});
  words.add_if(records.quoted, {"--quoted"});
  words.add_if(records.delimiter.has_value(), {"-d", std::string(1, records.delimiter.value_or(0))});
  words.add_if(records.weight.has_value(), {"--weight", records.weight.value_or("")});
  words.add_choice("--binary", records.binary, {"u32", "i32", "u64", "i64"});
}

}  // namespace

std::vector<std::string> arguments_of(const Job& job) {
  Words words;
  add_command(words, job);
  add_operands(words, job);
  add_reading(words, job.records, job.operands.front());

  words.add_if(job.keys.type != KeyType::text, {job.keys.type == KeyType::integer ? "--int" : "--ip"});
  words.add_if(job.keys.fold_case, {"-i"});
  words.add_if(job.keys.trim, {"--trim"});
  const Mask mask = job.keys.mask.value_or(Mask{});
  words.add_if(job.keys.mask.has_value(), {"--mask", fmt::format("{},{}", mask.v4, mask.v6)});

  const Resources& resources = job.resources;
  words.add_if(resources.memory.has_value(), {"-m", fmt::format("{}M", resources.memory.value_or(0) / mebibyte)});
  words.add_if(resources.threads > 0, {"-t", std::to_string(resources.threads)});
  words.add_if(!resources.temp_dir.empty(), {"-T", resources.temp_dir});
  words.add_choice("--strategy", resources.strategy, {"bitmap", "hash"});
  return {words.begin(), words.end()};
}

std::string command_line_of(const Job& job) { return fmt::format("hashcut '{}'", fmt::join(arguments_of(job), "' '")); }

}  // namespace hashcut::test
