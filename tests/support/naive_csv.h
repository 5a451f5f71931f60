#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hashcut::test {

// RFC 4180 a byte at a time, where a quote opens only at the start of a field.
struct NaiveCsv {
  explicit NaiveCsv(std::string_view text, char terminator = '\n');

  std::vector<std::vector<std::string>> records{{""}};  // the last one has no terminator
  std::vector<size_t> ends;                             // the offset of each terminator
  std::optional<size_t> text_after_quote;
  bool unclosed = false;
};

}  // namespace hashcut::test
