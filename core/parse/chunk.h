// What passes from the code that reads files to the code that reads records.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/keys/fields.h"
#include "core/keys/lines.h"

namespace hashcut {

// Where the parts of a RecordFormat stand in the records of one file, or of one section of a W3C log.
struct Layout {
  FieldSyntax syntax;
  bool w3c = false;
  std::vector<int> fields;  // for each part

  RecordEnds record_ends(char terminator) const {
    return {terminator, syntax.kind == FieldSyntax::Kind::csv ? std::optional(syntax.separator) : std::nullopt};
  }
};

// A record's place in its file, after decoding.
struct Place {
  uint64_t offset = 0;
  uint64_t line = 0;  // 0: the file is plain, and lines are counted only if a message needs them
};

// Whole records, each with its terminator, in padded memory.
struct Chunk {
  std::string_view text;
  Place start;
  std::shared_ptr<const Layout> layout;

  Place place_of(size_t offset, char terminator) const {
    return {start.offset + offset, start.line == 0 ? 0 : start.line + count_bytes(text.substr(0, offset), terminator)};
  }
};

// The scanner puts FILE:LINE in front of the message, and reports the earliest.
struct RecordError {
  Place place;
  std::string message;
};

inline RecordError unclosed_quote(Place place) {
  return {place, "a quote in this record never closes; inside a quoted field, write a quote twice"};
}

inline RecordError text_after_quote(Place place) {
  return {place, "text follows a closing quote; inside a quoted field, write a quote twice"};
}

}  // namespace hashcut
