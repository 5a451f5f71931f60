#include "tests/support/naive_csv.h"

namespace hashcut::test {

NaiveCsv::NaiveCsv(std::string_view text, char terminator) {
  bool at_start = true, just_closed = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    std::string& cell = records.back().back();
    if (unclosed) {
      just_closed = byte == '"';
      unclosed = !just_closed;
      if (unclosed) cell += byte;
      continue;
    }
    if (byte == '"' && (at_start || just_closed)) {
      if (just_closed) cell += byte;
      unclosed = true;
    } else if (byte == ',') {
      records.back().emplace_back();
    } else if (byte == terminator) {
      ends.push_back(at);
      records.push_back({""});
    } else if (terminator != '\n' || text.substr(at, 2) != "\r\n") {
      if (just_closed && !text_after_quote) text_after_quote = at;
      cell += byte;
    }
    at_start = byte == ',' || byte == terminator;
    just_closed = false;
  }
}

}  // namespace hashcut::test
