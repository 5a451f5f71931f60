// Cuts JSON that is not one value a line into records: the elements of an array, or values that follow one another.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/keys/json_nesting.h"

namespace hashcut {

// A path as jq writes it, `.a[0]`, as `a.0`.
std::string plain_json_path(std::string_view path);

// Where the value starts in a line, which may have a time or a name in front; npos if there is none.
size_t json_start(std::string_view line);

// Whether the padded start of a text shows records that are not one a line. With `lines_may_be_arrays`, an array that
// fills one line is a record.
bool needs_json_cutter(std::string_view head, bool is_whole_text, bool lines_may_be_arrays);

// It writes Layout::Kind::json_values: the records and the line feeds between them, and nothing else.
class JsonCutter {
 public:
  // The records lie in the array at `path`; with none, they are top-level values, or the elements of those.
  explicit JsonCutter(std::string path) : wanted_(std::move(path)) {}

  // These append to `out`, and throw an Error that lacks the file's name. `piece` is padded.
  void cut(std::string_view piece, std::string& out);
  void finish(std::string& out);

 private:
  enum class State { between, name, scalar, nested };
  // An object or an array that holds the records, or leads to them.
  struct Container {
    bool is_array;
    bool holds_records;
    std::string path;  // with a final dot, unless it is empty
    size_t index = 0;
  };

  bool take_between(char byte, std::string& out);
  bool enter(char byte);
  const char* take_scalar(const char* at, const char* end, std::string& out);
  const char* take_nested(const char* at, const char* end, std::string& out);
  void end_value(std::string& out);

  const std::string wanted_;
  std::vector<Container> containers_;
  State state_ = State::between;
  JsonNesting nesting_;
  std::optional<std::string> name_;  // of the member in hand
  bool is_record_ = false;           // else the value in hand is passed over
  bool found_ = true;                // the array, in the top-level value in hand
  bool at_line_start_ = false;
  char opener_ = 0, last_token_ = 0;
};

}  // namespace hashcut
