// Takes JSON apart without copying it. The JSON reader judges what is sound; this only refuses what it would misread.
#pragma once

#include <optional>

#include "core/base/rows.h"

namespace hashcut {

// The members of an object or the elements of an array, in padded memory and as they are written.
class JsonChildren {
 public:
  struct Child {
    Bytes name;  // with its quotes; empty in an array
    Bytes value;
  };

  static bool are_in(Bytes value) { return value.starts_with('{') || value.starts_with('['); }

  // Blanks may follow the value.
  explicit JsonChildren(Bytes value) : rest_(value), closer_(value.front() == '{' ? '}' : ']') {}

  // Nothing at the end, or where the text is broken.
  std::optional<Child> next();
  bool has_ended_well() const { return has_ended_well_; }

 private:
  bool take_byte(char wanted);
  Bytes take_value();

  Bytes rest_;
  const char closer_;
  bool has_begun_ = false, has_ended_well_ = false;
};

// Writes the text of a string, whose quotes are given too; that is never longer. A bad escape stays as it is. With
// `marks_quotes`, a backslash stands before each quote and backslash of the text, so that its end can be told.
char* put_json_text(char* to, Bytes string, bool marks_quotes);

// A number without the zeros that end its fraction; any other literal as it is.
Bytes shortest_json_literal(Bytes literal);

}  // namespace hashcut
