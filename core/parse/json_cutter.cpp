#include "core/parse/json_cutter.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/keys/json_token.h"

namespace hashcut {
namespace {

using namespace std::string_view_literals;

constexpr size_t none = std::string_view::npos;
constexpr std::string_view spaces = " \t\r\n\0"sv;
constexpr std::string_view record_end = "\n\0"sv;

// An object cannot follow any other token, so one that does has started afresh after a record that was cut short.
bool may_precede_object(char token) { return token == '[' || token == ',' || token == ':'; }

// As against `[INFO]` or `[2027-01-02 10:15]`.
bool starts_array(std::string_view line) {
  const size_t close = line.find(']');
  return close == none || line.find_first_of("{[", 1) < close || line.find_first_not_of(spaces, close + 1) == none ||
         line.find_first_not_of(spaces, 1) == close;
}

// Whether the value that is still open at `at`, the end of a line, goes on as it should in the lines after it.
bool goes_on(JsonNesting nesting, std::string_view head, size_t at, bool is_cut_off) {
  for (; nesting.depth > 0; at = nesting.skip(head.data() + at, head.data() + head.size()) - head.data()) {
    const char last = head[head.find_last_not_of(spaces, at - 1)];
    at = head.find_first_not_of(spaces, at);
    if (at == none) return is_cut_off;
    if (nesting.in_string || (head[at] == '{' && !may_precede_object(last))) return false;
  }
  return true;
}

}  // namespace

std::string plain_json_path(std::string_view path) {
  std::string plain;
  for (const char byte : path) {
    const bool ends_step = byte == '[' || byte == '.';
    if (ends_step ? !plain.empty() && !plain.ends_with('.') : byte != ']') plain += ends_step ? '.' : byte;
  }
  return plain;
}

size_t json_start(std::string_view line) {
  const size_t first = line.find_first_not_of(spaces);
  if (first == none || line[first] == '{' || (line[first] == '[' && starts_array(line.substr(first)))) return first;
  for (size_t at = line.find('{'); at != none; at = line.find('{', at + 1)) {
    const size_t next = line.find_first_not_of(spaces, at + 1);
    if (next != none && line[next] != '"' && line[next] != '}') continue;
    // The rest of a record whose start is lost.
    return line.substr(0, line.find_last_not_of(spaces, at - 1) + 1).ends_with("\":") ? none : at;
  }
  return none;
}

bool needs_json_cutter(std::string_view head, bool is_whole_text, bool lines_may_be_arrays) {
  constexpr int most_broken_lines = 16;
  int broken_lines = 0;
  for (size_t at = 0, end = 0; at < head.size() && broken_lines < most_broken_lines; at = end + 1) {
    end = std::min(head.find('\n', at), head.size());
    const std::string_view line = head.substr(at, end - at);
    const size_t start = json_start(line);
    if (start == none) continue;
    if (line[start] == '[' && !lines_may_be_arrays && (at == 0 || line.contains('{'))) return true;
    JsonNesting nesting;
    const size_t stop = nesting.skip(line.data() + start, line.data() + line.size()) - head.data();
    const size_t next = head.find_first_not_of(spaces, stop);
    if (nesting.depth == 0 && next < end && (head[next] == line[start] || head[next] == ',')) return true;
    if (nesting.depth > 0 && goes_on(nesting, head, stop, at == 0 && !is_whole_text)) return true;
    broken_lines += nesting.depth > 0;
  }
  return false;
}

void JsonCutter::cut(std::string_view piece, std::string& out) {
  const char* const end = piece.data() + piece.size();
  for (const char* at = piece.data(); at != end;) {
    if (state_ == State::between) {
      at += take_between(*at, out);
    } else if (state_ == State::name) {
      nesting_.is_outside_strings(*at);
      if (*at == '\n') out += '\n';
      if (nesting_.in_string && name_->size() <= wanted_.size()) *name_ += *at;
      if (!nesting_.in_string) state_ = State::between;
      ++at;
    } else {
      at = state_ == State::scalar ? take_scalar(at, end, out) : take_nested(at, end, out);
    }
  }
  // Line feeds between records must not add up to one that is too long.
  if (out.ends_with('\n') && !is_record_) out += record_end;
}

// Returns whether it has used the byte.
bool JsonCutter::take_between(char byte, std::string& out) {
  if (byte == '\n') out += '\n';
  if (spaces.contains(byte) || byte == '\x1e') return true;
  if (byte == ',' || (byte == ':' && name_)) {
    if (byte == ',' && !containers_.empty()) ++containers_.back().index;
    return true;
  }
  if (!containers_.empty() && (byte == ']' || byte == '}')) {
    containers_.pop_back();
    name_.reset();
    if (containers_.empty()) finish(out);
    return true;
  }
  if (byte == '"' && !containers_.empty() && !containers_.back().is_array && !name_) {
    name_.emplace();
    nesting_ = {.in_string = true};
    state_ = State::name;
    return true;
  }
  if (enter(byte)) return true;
  is_record_ = containers_.empty() ? wanted_.empty() : containers_.back().holds_records;
  state_ = byte == '{' || byte == '[' ? State::nested : State::scalar;
  nesting_ = {};
  opener_ = byte;
  at_line_start_ = false;
  return false;
}

// Opens the container that starts with `byte`, if the records lie in it.
bool JsonCutter::enter(char byte) {
  std::string path;
  if (containers_.empty()) {
    found_ = false;
  } else if (const Container& parent = containers_.back(); parent.holds_records) {
    return false;
  } else {
    path = parent.path + (parent.is_array ? std::to_string(parent.index) : name_.value_or("")) + '.';
    name_.reset();
  }
  const bool holds_records = byte == '[' && path == (wanted_.empty() ? "" : wanted_ + '.');
  const bool leads_there = (byte == '[' || byte == '{') && !wanted_.empty() && wanted_.starts_with(path);
  if (holds_records || leads_there) containers_.push_back({byte == '[', holds_records, path});
  found_ |= holds_records;
  return holds_records || leads_there;
}

// Outside any container this is text, which may stand in front of an object.
const char* JsonCutter::take_scalar(const char* at, const char* end, std::string& out) {
  for (; at != end; ++at) {
    const bool is_outside = containers_.empty() || nesting_.is_outside_strings(*at);
    if (*at == '{' && containers_.empty()) {
      state_ = is_record_ ? State::nested : State::between;
      break;
    }
    if (*at == '\n' || (is_outside && !containers_.empty() && (*at == ',' || *at == ']' || *at == '}'))) {
      end_value(out);
      break;
    }
    if (is_record_ && *at != '\0') out += *at;
  }
  return at;
}

const char* JsonCutter::take_nested(const char* at, const char* end, std::string& out) {
  if (at_line_start_) {
    const char* const token = std::find_if(at, end, [](char byte) { return byte != ' ' && byte != '\t'; });
    if (is_record_) out.append(at, token);
    at = token;
    if (at == end) return end;
    at_line_start_ = false;
    const bool awaits_name = nesting_.depth == 1 && opener_ == '{' && last_token_ == ',';
    if (*at == '{' && (awaits_name || !may_precede_object(last_token_))) return end_value(out), at;
  }
  const char* const stop = nesting_.skip(at, end);
  const std::string_view text = between(at, stop);
  if (is_record_) out += text;
  if (nesting_.depth == 0 || (stop != end && nesting_.in_string)) return end_value(out), stop;
  if (const size_t last = text.find_last_not_of(spaces); last != none) last_token_ = text[last];
  if (stop == end) return end;
  if (*stop == '\n') out += '\n';
  at_line_start_ = true;
  return stop + 1;
}

void JsonCutter::end_value(std::string& out) {
  if (std::exchange(is_record_, false)) out += record_end;
  state_ = State::between;
}

void JsonCutter::finish(std::string& out) {
  // Records may be missing after the last whole one, so a broken one is there to be tallied.
  if (!is_record_ && !containers_.empty()) out.append("[").append(record_end);
  end_value(out);
  if (!wanted_.empty() && !found_) {
    throw Error(fmt::format("there is no array at {}; --records takes its path, such as Records or data.items",
                            excerpt(wanted_)));
  }
}

}  // namespace hashcut
