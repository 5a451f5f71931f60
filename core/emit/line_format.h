// One result as a line of output. `text` is the key as it is printed.
#pragma once

#include <hashcut/keys/key_options.h>

#include <cstdint>
#include <string_view>

#include "core/base/measure.h"
#include "core/keys/quoting.h"
#include "core/keys/tuple_key.h"

namespace hashcut {

struct ResultStyle {
  // Whether a text key is printed as a JSON string. Whole lines are printed as they are, except that `--counted` must
  // get back every key from a count.
  bool quotes(std::string_view text) const {
    if (origin == KeyOrigin::cells) return needs_quotes(text, line_breaks(terminator));
    if (origin == KeyOrigin::raw_counts && text.contains(terminator)) return true;
    return counts && ((origin == KeyOrigin::lines && terminator == '\n' && text.ends_with('\r')) ||
                      (text.starts_with('"') && is_quoted(text, line_breaks(terminator))));
  }

  KeyOptions keys;
  bool counts = false;
  KeyOrigin origin = KeyOrigin::lines;
  char terminator = '\n';
  bool joined = false;  // keys are several text parts
  const KeyShape* shape = nullptr;
  bool prints_tuples = false;  // else a tuple is written as it is encoded
  Measure measure = Measure::count;
};

// `measure` is written only if the style has counts.
void write_plain_line(std::string_view text, std::string_view measure, const ResultStyle& style, const Append& append);
void write_json_line(std::string_view text, std::string_view measure, const ResultStyle& style, const Append& append);
void write_csv_line(std::string_view text, std::string_view measure, const ResultStyle& style, const Append& append);
void write_csv_header(const ResultStyle& style, const Append& append);

// Each part of a key, as its record had it.
void for_each_part(std::string_view text, const ResultStyle& style,
                   const std::function<void(size_t index, std::string_view part)>& visit);
// The members of an object that spell the key.
void write_json_key(std::string_view text, const Append& append);

// Passes on tabs and line ends, and escapes all else that a terminal would obey.
void write_for_terminal(std::string_view text, const Append& append);

}  // namespace hashcut
