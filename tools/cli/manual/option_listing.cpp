// Each command's options, for programs that run hashcut, such as the Dask driver.
#include "tools/cli/manual/help.h"
#include "tools/cli/running/json.h"

namespace hashcut::cli {
namespace {

std::string name_of(Role role) {
  constexpr std::string_view names = "reading operand selector key_form resource result filter divider session local";
  return std::string(pieces(names, ' ').at(static_cast<size_t>(role)));
}

}  // namespace

std::string option_listing() {
  std::string text;
  for (const Command& command : all_commands()) {
    for (const Option* option : command.options()) {
      text += json_line({{"command", std::string(command.name)},
                         {"name", std::string(option->name)},
                         {"letter", std::string(option->letter != 0 ? 1 : 0, option->letter)},
                         {"value", std::string(option->value)},
                         {"role", name_of(option->role)}});
    }
  }
  return text;
}

}  // namespace hashcut::cli
