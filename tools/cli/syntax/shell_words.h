#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hashcut::cli {

// A line as a shell would cut it, but with nothing expanded or run.
struct ShellWords {
  // Throws a usage error for a quote that is left open, or for an operator such as `|` or `>` outside quotes.
  explicit ShellWords(std::string_view line);

  std::vector<std::string> words;
  std::string_view text;  // from the first word to the last, without a comment
};

}  // namespace hashcut::cli
