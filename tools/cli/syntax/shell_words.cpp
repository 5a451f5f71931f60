#include "tools/cli/syntax/shell_words.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>

#include "core/keys/parts.h"

namespace hashcut::cli {
namespace {

// Takes one word off `rest`.
std::string take_word(std::string_view& rest) {
  std::string word;
  char quote = 0;
  for (; !rest.empty() && (quote != 0 || !is_blank(rest[0])); rest.remove_prefix(1)) {
    const bool escapes = quote == 0 || (quote == '"' && rest.find_first_of("\"\\$`", 1) == 1);
    if (rest[0] == '\\' && escapes) {
      rest.remove_prefix(1);
      if (rest.empty()) throw usage_error("a job cannot go on in the next line");
      word += rest[0];
    } else if (quote == 0 ? rest[0] == '\'' || rest[0] == '"' : rest[0] == quote) {
      quote = quote == 0 ? rest[0] : '\0';
    } else {
      word += rest[0];
    }
  }
  if (quote != 0) throw usage_error(fmt::format("a {} is never closed", quote));
  return word;
}

}  // namespace

ShellWords::ShellWords(std::string_view line) {
  line = trim_blanks(line);
  for (std::string_view rest = line; !rest.empty() && !rest.starts_with('#'); rest = trim_blanks(rest)) {
    if (rest.starts_with("| ") || rest.starts_with('>'))
      throw usage_error("no shell runs this line; write a file with -o");
    words.push_back(take_word(rest));
    text = line.substr(0, line.size() - rest.size());
  }
}

}  // namespace hashcut::cli
