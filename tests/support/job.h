// One description of any exact job, which the library, the program and the naive reference can all run.
#pragma once

#include <hashcut/jobs/job.h>

#include <cstdint>
#include <string>
#include <vector>

namespace hashcut::test {

enum class Command {
  top,
  count,
  distinct,
  once,
  at_most,
  at_least,
  intersect,
  subtract,
  diff,
  filter_in,
  filter_not_in
};

inline constexpr Command all_commands[] = {Command::top,       Command::count,        Command::distinct,
                                           Command::once,      Command::at_most,      Command::at_least,
                                           Command::intersect, Command::subtract,     Command::diff,
                                           Command::filter_in, Command::filter_not_in};

struct Job : SetOptions {
  Command command = Command::distinct;
  std::vector<Operand> operands;  // the list of a filter is its second operand
  uint64_t min = 0;               // the --min of count, and the N of at-least
  uint64_t max = UINT64_MAX;      // the N of top and at-most, and the --max of count
  bool show_match = false;
  std::vector<std::string> ignore;

  bool counts() const { return command == Command::top || command == Command::count; }
  bool filters() const { return command == Command::filter_in || command == Command::filter_not_in; }
  bool prints_records() const { return rows || filters() || command == Command::diff; }
  bool has_one_operand() const { return command < Command::intersect; }
};

Statistics run_job(const Job& job, const Output& output);

// What makes the program run `job`.
std::vector<std::string> arguments_of(const Job& job);
std::string command_line_of(const Job& job);

}  // namespace hashcut::test
