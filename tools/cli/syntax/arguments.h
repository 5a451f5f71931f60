#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/cli/syntax/command.h"
#include "tools/cli/syntax/value.h"

namespace hashcut::cli {

// A command line, sorted into its command, options and operands.
class Arguments {
 public:
  struct Given {
    const Option* option;
    Value value;
    size_t operands_before;
  };

  // `words` start with the command's name. Throws a usage error for an unknown command or option.
  explicit Arguments(std::span<const std::string> words);

  const Command& command() const { return *command_; }
  const std::vector<std::string>& operands() const { return operands_; }
  // In the order of the command line.
  const std::vector<Given>& given() const { return given_; }

  bool has(const Option& option) const { return value(option).has_value(); }
  // The last one given counts, so that an alias can be overridden.
  std::optional<Value> value(const Option& option) const;
  std::vector<Value> values(const Option& option) const;
  // The items of every comma-separated list given.
  std::vector<Value> items(const Option& option) const;
  // Throws unless it was given exactly once.
  Value required(const Option& option) const;
  void refuse_together(const Option& one, const Option& other) const;

  // A usage error that shows how the command is written.
  Error mistake(std::string_view problem) const;

 private:
  void keep_operands(const std::vector<std::string>& rest);

  const Command* command_;
  std::vector<std::string> operands_;
  std::vector<Given> given_;
};

}  // namespace hashcut::cli
