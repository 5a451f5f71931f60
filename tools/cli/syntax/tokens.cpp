#include "tools/cli/syntax/tokens.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include "core/base/text.h"

namespace hashcut::cli {
namespace {

// CLI11 wants the words last first. It would give `--name=` the next word as its value, so that is spelled out.
std::vector<std::string> stacked(const Command& command, std::span<const std::string> words) {
  std::vector<std::string> stack;
  bool options_ended = false;
  for (const std::string& word : words) {
    options_ended = options_ended || word == "--";
    size_t equals = word.find('=');
    const Option* option = nullptr;
    if (!options_ended && word.starts_with("--") && equals != word.npos)
      option = command.find(word.substr(2, equals - 2));
    if (option != nullptr && option->is_flag()) throw usage_error(fmt::format("--{} takes no value", option->name));
    if (option != nullptr && equals + 1 == word.size()) {
      stack.insert(stack.end(), {word.substr(0, equals), ""});
    } else {
      stack.push_back(word);
    }
  }
  return {stack.rbegin(), stack.rend()};
}

}  // namespace

std::vector<std::string> take_options(const Command& command, std::span<const std::string> words,
                                      std::vector<Arguments::Given>& given) {
  CLI::App parser;
  parser.set_help_flag();
  // Operands are left over, not declared: a declared list would split a file named "[a,b]" in two.
  parser.allow_extras();
  for (const Option* option : command.options()) {
    std::string label = fmt::format("--{}", option->name);
    CLI::callback_t record = [&, option, label](const CLI::results_t& results) {
      given.push_back({option, {label, option->is_flag() ? "" : results.back()}, parser.remaining_size()});
      return true;
    };
    parser.add_option(option->letter != 0 ? fmt::format("-{},{}", option->letter, label) : label, std::move(record))
        ->type_name(std::string(option->value))
        ->expected(option->is_flag() ? 0 : 1)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
        ->trigger_on_parse();
  }
  try {
    std::vector<std::string> stack = stacked(command, words);
    parser.parse(stack);
  } catch (const CLI::ArgumentMismatch&) {
    throw usage_error(fmt::format("{} needs a value; see hashcut {} --help", printable(words.back()), command.name));
  } catch (const CLI::ParseError& error) {
    throw usage_error(printable(error.what()));
  }
  return parser.remaining();
}

}  // namespace hashcut::cli
