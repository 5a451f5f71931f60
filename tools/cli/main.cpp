#include <fmt/format.h>
#include <hashcut/base/error.h>
#include <hashcut/jobs/version.h>

#include <new>
#include <span>
#include <string>
#include <vector>

#include "core/base/text.h"
#include "tools/cli/manual/help.h"
#include "tools/cli/running/options.h"
#include "tools/cli/running/session.h"
#include "tools/cli/running/signals.h"
#include "tools/cli/running/terminal.h"
#include "tools/cli/syntax/arguments.h"
#include "tools/cli/syntax/lookup.h"

namespace hashcut::cli {
namespace {

bool asks_for_help(std::string_view word) { return word == "--help" || word == "-h" || word == "help"; }

void run(std::span<const std::string> words) {
  if (!words.empty() && (words[0] == "--version" || words[0] == "-V")) {
    return print(fmt::format("hashcut {} ({})\n", version(), vector_target()));
  }
  if (!words.empty() && asks_for_help(words[0])) return print(help_on(words.subspan(1)));
  if (words.size() == 2 && asks_for_help(words[1]) && is_group(words[0])) return print(help_on(words.first(1)));
  Arguments arguments(words);
  if (arguments.has(help_option)) return print(help_on(words));
  try {
    arguments.command().run(arguments);
  } catch (const Error& error) {
    // The reader has left, so there was something to read.
    if (error.kind() == Error::Kind::closed_pipe && arguments.has(option::exit_code)) throw HasResults{};
    throw;
  }
}

}  // namespace
}  // namespace hashcut::cli

int main(int count, char** words) {
  using namespace hashcut;
  cli::prepare_process();
  try {
    if (count < 2) {
      cli::say("a command is missing");
      cli::print_aside('\n' + cli::help_on({}));
      return 2;
    }
    cli::run(std::vector<std::string>(words + 1, words + count));
    return 0;
  } catch (const cli::HasResults&) {
    return 3;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::closed_pipe) return 0;
    cli::say(error.what());
    return error.kind() == Error::Kind::usage ? 2 : 1;
  } catch (const std::bad_alloc&) {
    cli::say("the system refused more memory; give a smaller --memory");
  } catch (const std::exception& error) {
    cli::say(printable(error.what()));
  }
  return 1;
}
