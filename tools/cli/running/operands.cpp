#include "tools/cli/running/operands.h"

#include <fmt/format.h>
#include <unistd.h>

#include <functional>
#include <optional>

#include "tools/cli/running/options.h"
#include "tools/cli/running/terminal.h"

namespace hashcut::cli {
namespace {

std::optional<Selector> as_selector(const Arguments::Given& given) {
  if (given.option == &option::regex) return Selector{Selector::Kind::regex, {given.value.text}};
  Selector selector;
  if (given.option == &option::field) selector.kind = Selector::Kind::fields;
  if (given.option == &option::column) selector.kind = Selector::Kind::columns;
  if (given.option == &option::json) selector.kind = Selector::Kind::json;
  if (selector.kind == Selector::Kind::record) return std::nullopt;
  for (const Value& part : given.value.list()) selector.parts.push_back(part.text);
  return selector;
}

void check_share(size_t given, size_t operands, std::string_view what, std::string_view advice_for_one) {
  if (given <= 1 || given == operands) return;
  if (operands == 1)
    throw usage_error(fmt::format("{} {} were given for one operand; {}", given, what, advice_for_one));
  throw usage_error(
      fmt::format("{} {} were given for {} operands; give one for all, or one each", given, what, operands));
}

char read_delimiter(const Value& value) {
  if (value.text == "\\t") return '\t';
  if (value.text.size() != 1) throw value.wanted("one ASCII character, or \\t");
  return value.text.front();
}

// For an option that says how a file is read. For one operand the last counts, so that an alias can be overridden.
template <typename Setting, typename Read>
void share(const Arguments& arguments, const Option& option, std::vector<Operand>& operands, Setting Operand::* setting,
           Read read) {
  std::vector<Value> values = arguments.values(option);
  if (values.empty()) return;
  if (operands.size() == 1) values = {values.back()};
  check_share(values.size(), operands.size(), fmt::format("--{} options", option.name), "");
  for (size_t i = 0; i < operands.size(); ++i) operands[i].*setting = std::invoke(read, values[i % values.size()]);
}

void share_options(const Arguments& arguments, std::vector<Operand>& operands) {
  share(arguments, option::delimiter, operands, &Operand::delimiter, read_delimiter);
  share(arguments, option::encoding, operands, &Operand::encoding, &Value::text);
  share(arguments, option::json_records, operands, &Operand::json_records, &Value::path);
  share(arguments, option::input_format, operands, &Operand::input_format, &Value::text);
  share(arguments, option::log_format, operands, &Operand::log_format, &Value::text);
  share(arguments, option::pattern, operands, &Operand::pattern, &Value::text);
  share(arguments, option::time_part, operands, &Operand::time, &Value::text);
  share(arguments, option::time_format, operands, &Operand::time_format, &Value::text);
  std::vector<Selector> selectors;
  for (const Arguments::Given& given : arguments.given()) {
    if (auto selector = as_selector(given)) selectors.push_back(*selector);
  }
  std::vector<Value> matches = arguments.values(option::match);
  check_share(selectors.size(), operands.size(), "selectors (-f, -c, -j, -e)", "give one, with a list such as -f 1,2");
  check_share(matches.size(), operands.size(), "--match options",
              "for either, write --match 'A|B'; for both, --match 'A.*B|B.*A', or --where 'PART~A' --where 'PART~B'");
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!selectors.empty()) operands[i].selector = selectors[i % selectors.size()];
    if (!matches.empty()) operands[i].match = matches[i % matches.size()].text;
  }
}

// Someone who forgot the file would otherwise face a silent prompt.
void hint_if_typed(const Operand& operand) {
  if (operand.paths.empty() && isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0) {
    say("no file was named, so reading what you type; end it with Ctrl-D");
  }
}

}  // namespace

Operand read_pathless_operand(const Arguments& arguments) {
  std::vector<Operand> operands(1);
  share_options(arguments, operands);
  return operands[0];
}

Operand read_operand(const Arguments& arguments, size_t skipped) {
  const std::vector<std::string>& words = arguments.operands();
  Operand operand = read_pathless_operand(arguments);
  operand.paths.assign(words.begin() + static_cast<ptrdiff_t>(skipped), words.end());
  hint_if_typed(operand);
  return operand;
}

std::vector<Operand> read_operands(const Arguments& arguments, const Option& divider) {
  const std::vector<std::string>& words = arguments.operands();
  std::vector<Operand> operands;
  if (arguments.has(divider)) {
    size_t next = 0;
    operands.emplace_back();
    auto take_until = [&](size_t end) {
      while (next < end) operands.back().paths.push_back(words[next++]);
    };
    for (const Arguments::Given& given : arguments.given()) {
      if (given.option != &divider) continue;
      take_until(given.operands_before);
      operands.emplace_back().paths.push_back(given.value.path());
    }
    take_until(words.size());
  } else {
    for (const std::string& word : words) operands.emplace_back().paths.push_back(word);
  }
  if (operands.size() < 2) throw arguments.mistake(fmt::format("{} needs two operands", arguments.command().name));
  share_options(arguments, operands);
  hint_if_typed(operands[0]);
  return operands;
}

std::vector<Operand> read_two_operands(const Arguments& arguments, const Option& divider) {
  if (arguments.values(divider).size() > 1)
    throw arguments.mistake(fmt::format("--{} may be given only once", divider.name));
  if (!arguments.has(divider) && arguments.operands().size() > 2) {
    throw arguments.mistake(fmt::format("with more than two files, --{} must show where B starts", divider.name));
  }
  return read_operands(arguments, divider);
}

}  // namespace hashcut::cli
