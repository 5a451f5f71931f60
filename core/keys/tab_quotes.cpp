// Where the records of a tab-separated file end. Spreadsheets write it with CSV's quoting, and databases with none. So
// a quote that starts a field is followed to its partner, and is text if that is out of order or if it would join two
// full rows.
#include <algorithm>

#include "core/base/rows.h"
#include "core/keys/lines.h"

namespace hashcut {

// Lines whose quotes are in order and close on the same line leave no doubt, and the vector code takes them.
size_t RecordEnds::next_as_csv(std::string_view text, uint32_t* ends) {
  if (open_quote || offset >= text.size() || (offset > 0 && text[offset - 1] != terminator)) return 0;
  RecordEnds csv{.terminator = terminator, .csv_separator = '\t', .offset = offset};
  const size_t count = csv.next(text, ends);
  if (count == 0 || csv.text_after_quote) return 0;
  const size_t end = ends[count - 1] + 1;
  if (count_bytes(text.substr(offset, end - offset), terminator) != count) return 0;
  offset = end;
  return count;
}

size_t RecordEnds::next_in_tsv(std::string_view text, uint32_t* ends) {
  all_tidy = false;
  size_t count = next_as_csv(text, ends);
  all_as_csv = count > 0;
  if (all_as_csv) return count;
  size_t line_end = 0;
  while (count < batch_size && (!open_quote || follow_open_quote(text)) && offset < text.size()) {
    if (line_end <= offset) line_end = std::min(text.find(terminator, offset), text.size());
    const size_t quote = text.substr(0, line_end).find('"', offset);
    if (quote == std::string_view::npos) {
      if (line_end < text.size()) ends[count++] = static_cast<uint32_t>(line_end);
      offset = std::min(line_end + 1, text.size());
      continue;
    }
    offset = quote + 1;
    if (quote == 0 || text[quote - 1] == '\t' || text[quote - 1] == terminator) open_quote = {quote};
  }
  return count;
}

// Returns false if the text ends first.
bool RecordEnds::follow_open_quote(std::string_view text) {
  OpenQuote& quote = *open_quote;
  const auto is_in_doubt = [&] { return offset - std::min(offset, quote.first_line_end) < doubt_limit; };
  const auto go_on_at = [&](size_t place) {
    offset = place;
    open_quote.reset();
    return true;
  };
  const auto reject = [&] {
    if (is_in_doubt()) return go_on_at(quote.at + 1);
    if (!text_after_quote) text_after_quote = offset;
    return go_on_at(offset + 1);
  };
  const auto count_row = [&](size_t end) {
    const size_t start = end == 0 ? 0 : text.rfind(terminator, end - 1) + 1;
    return quote.full_rows += count_bytes(text.substr(start, end - start), '\t') >= *tsv_tabs;
  };
  for (; offset < text.size(); ++offset) {
    if (text[offset] == terminator) {
      quote.first_line_end = std::min(quote.first_line_end, offset);
      if (count_row(offset) > 1) return reject();
    }
    if (text[offset] != '"') continue;
    const std::string_view after = text.substr(offset + 1, 2);
    if (may_grow && (after.empty() || after == "\r")) return false;
    if (after.starts_with('"')) {
      ++offset;
      continue;
    }
    if (!after.empty() && after[0] != '\t' && after[0] != terminator && after != "\r\n") return reject();
    if (quote.full_rows == 0) return go_on_at(offset + 1);
    const size_t line_end = text.find(terminator, offset);
    if (line_end == std::string_view::npos && may_grow && text.size() - quote.first_line_end < doubt_limit)
      return false;
    return count_row(std::min(line_end, text.size())) > 1 ? reject() : go_on_at(offset + 1);
  }
  return !may_grow && is_in_doubt() && reject();
}

}  // namespace hashcut
