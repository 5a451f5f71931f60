#include "tools/cli/syntax/arguments.h"

#include <fmt/format.h>

#include <algorithm>

#include "tools/cli/syntax/lookup.h"
#include "tools/cli/syntax/tokens.h"

namespace hashcut::cli {

Arguments::Arguments(std::span<const std::string> words) : command_(&command_named_by(words)) {
  size_t name_length = pieces(command_->name, ' ').size();
  keep_operands(take_options(*command_, words.subspan(name_length), given_));
}

void Arguments::keep_operands(const std::vector<std::string>& rest) {
  bool options_ended = false;
  for (const std::string& word : rest) {
    if (options_ended || word.size() < 2 || word.front() != '-') {
      operands_.push_back(word);
    } else if (word == "--") {
      options_ended = true;
    } else {
      throw unknown_option(*command_, word);
    }
  }
}

std::optional<Value> Arguments::value(const Option& option) const {
  std::vector<Value> all = values(option);
  if (all.empty()) return std::nullopt;
  return all.back();
}

std::vector<Value> Arguments::values(const Option& option) const {
  std::vector<Value> all;
  for (const Given& given : given_) {
    if (given.option == &option) all.push_back(given.value);
  }
  return all;
}

std::vector<Value> Arguments::items(const Option& option) const {
  std::vector<Value> all;
  for (const Value& list : values(option)) std::ranges::copy(list.list(), std::back_inserter(all));
  return all;
}

Value Arguments::required(const Option& option) const {
  std::vector<Value> all = values(option);
  if (all.empty()) throw mistake(fmt::format("--{} {} is missing", option.name, option.value));
  if (all.size() > 1) throw mistake(fmt::format("--{} may be given only once", option.name));
  return all.front();
}

void Arguments::refuse_together(const Option& one, const Option& other) const {
  if (has(one) && has(other)) throw usage_error(fmt::format("give --{} or --{}, not both", one.name, other.name));
}

Error Arguments::mistake(std::string_view problem) const {
  std::string usage;
  for (std::string_view form : command_->forms) {
    usage += fmt::format("{}hashcut {} {}", usage.empty() ? "" : ", or ", command_->name, form);
  }
  return usage_error(fmt::format("{}; write {}", problem, usage));
}

}  // namespace hashcut::cli
