#include "tools/cli/commands/commands.h"
#include "tools/cli/manual/help.h"

namespace hashcut::cli {
namespace {

constexpr std::string_view kinds = "man|bash|zsh|fish|options";

void run(const Arguments& arguments) {
  if (arguments.operands().size() != 1) throw arguments.mistake("docs takes one word");
  Value kind{"the word after docs", arguments.operands().front()};
  print(
      kind.choice(pieces(kinds, '|'), {man_page, bash_completion, zsh_completion, fish_completion, option_listing})());
}

}  // namespace

Command docs_command() {
  return {
      .name = "docs",
      .summary = "the man page, or a shell's completion script",
      .forms = {kinds},
      .details =
          "Prints the man page or a completion script. An installed hashcut has them in place already. "
          "options lists each command's options as JSON Lines, for programs that run hashcut.",
      .examples = {{"docs man | man -l -", "read the man page"},
                   {"docs bash >> ~/.bash_completion", "complete in bash"}},
      .run = run,
  };
}

}  // namespace hashcut::cli
