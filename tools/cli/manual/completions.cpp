// Each script finds the command from the words typed so far, and then offers its options, their choices, or paths.
#include <fmt/format.h>

#include "tools/cli/manual/help.h"
#include "tools/cli/syntax/lookup.h"

namespace hashcut::cli {
namespace {

std::string spaced(const std::vector<std::string_view>& words) {
  std::string text;
  for (std::string_view word : words) text += fmt::format("{}{}", text.empty() ? "" : " ", word);
  return text;
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (char letter : text) {
    if (special.contains(letter)) result += '\\';
    result += letter;
  }
  return result;
}

// The words that a command's first operand may be, if its form starts with "a|b".
std::vector<std::string_view> first_words(const Command& command) {
  return Option{.value = pieces(command.forms.front(), ' ').front()}.choices();
}

// A `case` pattern for "WORD1 WORD2 ", in bash and zsh.
std::string pattern(const Command& command) {
  return fmt::format("'{} '*{}", command.name, command.alias.empty() ? "" : fmt::format("|'{} '*", command.alias));
}

std::string bash_values(const Option& option) {
  std::string action = "return";
  if (option.value == "FILE") action = "compopt -o default; return";
  if (option.value == "DIR") action = "compopt -o dirnames; return";
  if (!option.choices().empty()) action = fmt::format("offer='{}'", spaced(option.choices()));
  std::string letter = option.letter != 0 ? fmt::format("-{}|", option.letter) : "";
  return fmt::format("        {}--{}) {} ;;\n", letter, option.name, action);
}

std::string zsh_option(const Option& option) {
  std::string action = " ";
  if (option.value == "FILE") action = "_files";
  if (option.value == "DIR") action = "_files -/";
  if (!option.choices().empty()) action = fmt::format("({})", spaced(option.choices()));
  std::string rest = fmt::format("[{}]", escaped(option.help, "[]\\"));
  if (!option.is_flag()) rest += fmt::format(":{}:{}", option.value, action);
  rest = escaped(rest, "\"$`\\");
  std::string text = fmt::format(" \\\n      \"*--{}{}{}\"", option.name, option.is_flag() ? "" : "=", rest);
  if (option.letter != 0)
    text += fmt::format(" \\\n      \"*-{}{}{}\"", option.letter, option.is_flag() ? "" : "+", rest);
  return text;
}

std::string fish_option(const Option& option) {
  std::string text = fmt::format("-l {}", option.name);
  if (option.letter != 0) text += fmt::format(" -s {}", option.letter);
  if (!option.is_flag()) text += option.value == "FILE" ? " -rF" : " -x";
  if (option.value == "DIR") text += " -a '(__fish_complete_directories)'";
  if (!option.choices().empty()) text += fmt::format(" -a '{}'", spaced(option.choices()));
  return text + fmt::format(" -d '{}'", escaped(option.help, "'\\"));
}

}  // namespace

std::string bash_completion() {
  std::string cases;
  for (const Command& command : all_commands()) {
    std::string names;
    std::string values;
    for (const Option* option : command.options()) {
      names += fmt::format("{}--{}", names.empty() ? "" : " ", option->name);
      if (!option->is_flag()) values += bash_values(*option);
    }
    if (auto words = first_words(command); !words.empty()) {
      values += fmt::format("        {}) offer='{}' ;;\n", command.name, spaced(words));
    }
    cases += fmt::format("    {})\n      options='{}'\n      case $previous in\n{}      esac ;;\n", pattern(command),
                         names, values);
  }
  for (std::string_view name : names_under()) {
    if (is_group(name)) cases += fmt::format("    '{} '*) offer='{}' ;;\n", name, spaced(names_under(name)));
  }
  return fmt::format(R"(_hashcut() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}} options= offer=
  local typed="${{COMP_WORDS[*]:1:COMP_CWORD-1}} "
  [[ $current == = ]] && current=
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD-2]}}
  case $typed in
    ' ') offer='{} --help --version' ;;
{}  esac
  [[ ! $offer && $current == -* ]] && offer=$options
  [[ $offer ]] || compopt -o default
  mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$current")
}}
complete -F _hashcut hashcut
)",
                     spaced(names_under()), cases);
}

std::string zsh_completion() {
  std::string cases;
  for (const Command& command : all_commands()) {
    size_t length = pieces(command.name, ' ').size();
    cases += fmt::format("  {0})\n    shift {1} words\n    (( CURRENT -= {1} ))\n    _arguments -s -S",
                         pattern(command), length);
    for (const Option* option : command.options()) cases += zsh_option(*option);
    if (auto words = first_words(command); !words.empty()) cases += fmt::format(" '1:kind:({})'", spaced(words));
    cases += " '*:file:_files' ;;\n";
  }
  for (std::string_view name : names_under()) {
    if (is_group(name)) cases += fmt::format("  '{} '*) compadd {} ;;\n", name, spaced(names_under(name)));
  }
  return fmt::format(R"(#compdef hashcut
case "${{(j: :)words[2,CURRENT-1]}} " in
  ' ') compadd -- {} --help --version ;;
{}esac
)",
                     spaced(names_under()), cases);
}

std::string fish_completion() {
  std::string text = fmt::format(R"(function __hashcut_typed -a pattern
    string match -qr -- "^\S+ $pattern" (string join ' ' -- (commandline -opc) '')
end
complete -c hashcut -n '__hashcut_typed \$' -f -a '{}'
complete -c hashcut -n '__hashcut_typed \$' -l version -d 'show the version'
)",
                                 spaced(names_under()));
  auto offer_after = [&](std::string_view name, const std::vector<std::string_view>& words) {
    if (!words.empty())
      text += fmt::format("complete -c hashcut -n '__hashcut_typed \"{} \\$\"' -f -a '{}'\n", name, spaced(words));
  };
  for (std::string_view name : names_under()) offer_after(name, names_under(name));
  for (const Command& command : all_commands()) {
    offer_after(command.name, first_words(command));
    std::string names =
        command.alias.empty() ? std::string(command.name) : fmt::format("({}|{})", command.name, command.alias);
    for (const Option* option : command.options()) {
      text += fmt::format("complete -c hashcut -n '__hashcut_typed \"{} \"' {}\n", names, fish_option(*option));
    }
  }
  return text;
}

}  // namespace hashcut::cli
