// What passes from the code that reads files to the code that reads records.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/keys/fields.h"
#include "core/keys/lines.h"

namespace hashcut {

struct LogFormat;
class LogSplitter;

// How one text divides into records, and where the parts of a RecordFormat stand in them.
struct Layout {
  enum class Kind {
    fields,
    w3c,  // fields, which each `#Fields:` line, or Zeek's `#fields`, lays out anew
    log,
    logfmt,
    pattern,
    json_lines,
    json_values,  // as a JsonCutter gives them: each ends in a line feed that is no line of the text, and a NUL
  };

  bool is_json() const { return kind == Kind::json_lines || kind == Kind::json_values; }
  // A record may hold its terminator, so one cannot tell where it starts without reading those before it.
  bool has_quotes() const { return kind == Kind::fields && syntax.has_quotes(); }

  RecordEnds record_ends() const {
    RecordEnds walk{terminator};
    if (syntax.kind == FieldSyntax::Kind::csv) walk.csv_separator = syntax.separator;
    if (syntax.kind == FieldSyntax::Kind::tsv) walk.tsv_tabs = columns - 1;
    return walk;
  }

  uint64_t lines_in(std::string_view text) const {
    const size_t terminators = count_bytes(text, terminator);
    return kind == Kind::json_values ? count_bytes(text, '\n') - terminators : terminators;
  }

  Kind kind = Kind::fields;
  char terminator = '\n';
  FieldSyntax syntax;
  size_t columns = 0;                      // of the header; 0 if that is not known
  std::vector<std::optional<int>> fields;  // for each part; nothing if it is found by name, or not at all
  std::shared_ptr<const std::vector<std::string>> names;  // of the columns, if there is a header
  size_t key_parts = 0;
  bool whole_record = false;  // the key was not selected
  bool counted = false;       // the records are COUNT<TAB>KEY

  std::string name = "text";                  // of the format
  const LogFormat* log = nullptr;             // for Kind::log
  std::shared_ptr<const LogSplitter> parts;   // also for a log whose lines carry JSON or logfmt
  std::shared_ptr<const LogSplitter> client;  // for --ip with no selector, where no address starts a line

  // The first of these parts that a record has is its time. With none of them, the time starts the line.
  std::vector<size_t> time_parts;
  std::optional<size_t> date_part;  // for a time that is only a clock
  int64_t modified = 0;             // when the text was last written, for times with no year

  // In a batch, this layout only says where chunks may end, and each job has its own.
  struct View {
    std::shared_ptr<Layout> layout;
    uint64_t header_end;  // an offset as in Place
  };
  std::vector<View> views;
  // They all read plain lines, so those are framed once. `parts` then finds `shared_parts` columns for them.
  bool shares_lines = false;
  size_t shared_parts = 0;
  // In a view: which of those columns each of its own is.
  struct Loan {
    size_t from, to;
  };
  std::vector<Loan> loans;
};

// A record's place in its file, after decoding.
struct Place {
  uint64_t offset = 0;  // from the start of the first member
  uint64_t line = 0;    // 0: the file is plain, and lines are counted only if a message needs them
  std::shared_ptr<const std::string> member;  // as ByteStream names it
};

// Whole records, each with its terminator, in padded memory.
struct Chunk {
  Place place_of(size_t offset) const {
    return {start.offset + offset, start.line == 0 ? 0 : start.line + layout->lines_in(text.substr(0, offset)),
            start.member};
  }

  // As one job of a batch reads it. The header of another may be its records.
  Chunk seen_by(size_t job) const {
    const Layout::View& view = layout->views[job];
    const size_t header = std::min<uint64_t>(view.header_end - std::min(view.header_end, start.offset), text.size());
    return {text.substr(header), place_of(header), view.layout, directive};
  }

  std::string_view text;
  Place start;
  std::shared_ptr<const Layout> layout;
  std::shared_ptr<const std::string> directive;  // in a W3C log, the `#Fields:` line that is in force at the start
};

// The scanner puts FILE:LINE in front of the message, and reports the earliest.
struct RecordError {
  Place place;
  std::string message;
};

inline RecordError unclosed_quote(Place place) {
  return {std::move(place), "a quote in this record never closes; inside a quoted field, write a quote twice"};
}

inline RecordError text_after_quote(Place place) {
  return {std::move(place), "text follows a closing quote; inside a quoted field, write a quote twice"};
}

}  // namespace hashcut
