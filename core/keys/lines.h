// Finding where records end. The text is padded, and shorter than 4 GiB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace hashcut {

// What one block of 64 bytes tells the next about CSV quotes.
struct QuoteState {
  uint64_t inside = 0;  // all ones or none
  uint64_t after_close = 0;
  uint64_t at_field_start = 1;
};

// Walks a text that starts with a record, and lists the offsets of the terminators that end one. It goes on where it
// stopped if the text has grown by whole blocks.
struct RecordEnds {
  // A quote in a tab-separated file that is still in order this far past the end of its line is taken for quoting.
  static constexpr size_t doubt_limit = 64 * 1024;

  // The quote at the start of a tab-separated field, which may yet turn out to be text.
  struct OpenQuote {
    size_t at;
    size_t first_line_end = SIZE_MAX;
    size_t full_rows = 0;  // among the lines that it has passed
  };

  bool is_in_quotes() const { return quotes.inside != 0 || open_quote; }

  char terminator = '\n';
  std::optional<char> csv_separator;  // with it, terminators inside quotes end nothing
  std::optional<size_t> tsv_tabs;     // the same for a tab-separated file, whose full rows have this many
  bool may_grow = false;              // so the end of the text settles no open quote

  size_t offset = 0;
  QuoteState quotes;
  std::optional<OpenQuote> open_quote;
  std::optional<size_t> text_after_quote;  // the first place where a closing quote does not end its field

  // Whether the last call has made sure that its lines need no tidying: none ends in a CR, and none after the first
  // starts with a byte below `$`, as empty lines, holes of NULs and comments do. Only short lines are worth checking
  // that way.
  bool all_tidy = false;
  // Whether it has made sure that its tab-separated lines follow CSV's rules.
  bool all_as_csv = false;

  // Fills `ends`, which has room for batch_capacity, and returns how many; 0 at the end of the text.
  size_t next(std::string_view text, uint32_t* ends);

  // Its steps for a tab-separated file.
  size_t next_in_tsv(std::string_view text, uint32_t* ends);
  size_t next_as_csv(std::string_view text, uint32_t* ends);
  bool follow_open_quote(std::string_view text);
};

// The lines that end at `ends`, of which the first starts at `start`. All arrays have room for batch_capacity.
void list_lines(const char* text, uint32_t start, const uint32_t* ends, size_t count, uint32_t* starts,
                std::string_view* lines);

// As string_view::find, but fast however common the first byte is. `wanted` is not empty.
size_t find_text(std::string_view text, std::string_view wanted);

// Whether a JSON object seems to follow another on its line.
bool has_adjacent_objects(std::string_view text);

size_t count_bytes(std::string_view text, char byte);

}  // namespace hashcut
