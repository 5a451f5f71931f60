// The part of Spelling for JSON.
#include <algorithm>
#include <tuple>

#include "core/keys/parts.h"
#include "core/parse/json_cutter.h"
#include "core/reconcile/spelling.h"

namespace hashcut {
namespace {

constexpr size_t deepest_nesting = 256;
constexpr size_t most_paths_remembered = 256;

void append_text(std::string& to, Bytes string) {
  const size_t size = to.size();
  to.resize(size + string.size() + key_padding);
  to.resize(between(to.data(), put_json_text(to.data() + size, string, false)).size());
}

char* put_string(char* to, Bytes string) {
  *to = '"';
  to = put_json_text(to + 1, string, true);
  *to = '"';
  return to + 1;
}

}  // namespace

char* Spelling::put_json_record(char* to, Bytes record) {
  const size_t start = record.starts_with('{') ? 0 : json_start(record);
  if (start == Bytes::npos || !JsonChildren::are_in(record.substr(start))) return nullptr;
  members_.clear();
  decoded_names_.clear();
  path_.clear();
  if (comparison_.kind() == Comparison::Kind::json) return put_json(to, record.substr(start), 0);

  cells_.assign(comparison_.columns(), {gap_part(Gap::empty)});
  if (!find_cells(record.substr(start), 0)) return nullptr;
  for (Cell cell : cells_) {
    if (cell.text.starts_with('"')) {
      text_.resize(std::max(text_.size(), cell.text.size() + key_padding));
      cell.text = between(text_.data(), put_json_text(text_.data(), cell.text, false));
    }
    to = put_cell(to, cell, false);
  }
  return to;
}

// Extends the path, which the caller cuts back.
void Spelling::enter(const JsonChildren::Child& child, size_t index) {
  if (!path_.empty()) path_ += '.';
  child.name.empty() ? void(path_ += std::to_string(index)) : append_text(path_, child.name);
}

void Spelling::leave_out() {
  if (paths_left_out_.contains(path_)) return;
  if (paths_left_out_.size() < most_paths_remembered) paths_left_out_.insert(path_);
  comparison_.leaves_out(path_);
}

bool Spelling::is_ignored(const JsonChildren::Child& child, size_t index) {
  const std::vector<std::string>& ignored = comparison_.ignored_paths();
  if (ignored.empty()) return false;
  enter(child, index);
  if (std::ranges::find(ignored, path_) == ignored.end()) return false;
  leave_out();
  return true;
}

char* Spelling::put_json(char* to, Bytes value, size_t depth) {
  if (value.starts_with('"')) return put_string(to, value);
  if (!JsonChildren::are_in(value)) return put_padded(to, shortest_json_literal(value));
  if (depth > deepest_nesting) return nullptr;
  JsonChildren children(value);
  *to++ = value.front();
  if (value.front() == '{') {
    to = put_members(to, children, depth + 1);
  } else {
    const size_t path_size = path_.size();
    size_t index = 0;
    for (auto child = children.next(); child && to != nullptr; child = children.next()) {
      if (!is_ignored(*child, index++)) to = put_json(to, child->value, depth + 1);
      if (to != nullptr) *to++ = ',';
      path_.resize(path_size);
    }
  }
  if (to == nullptr || !children.has_ended_well()) return nullptr;
  *to = value.front() == '{' ? '}' : ']';
  return to + 1;
}

// Members with one name keep their order.
char* Spelling::put_members(char* to, JsonChildren& members, size_t depth) {
  const size_t first = members_.size(), path_size = path_.size();
  while (auto member = members.next()) {
    if (member->name.contains('\\')) {
      std::string& room = decoded_names_.emplace_back(member->name.size() + key_padding, '\0');
      member->name = between(room.data(), put_string(room.data(), member->name));
    }
    members_.push_back(*member);
  }
  std::sort(members_.begin() + static_cast<ptrdiff_t>(first), members_.end(), [](const auto& a, const auto& b) {
    if (a.name[1] != b.name[1]) return a.name[1] < b.name[1];
    return std::tuple(a.name, a.value.data()) < std::tuple(b.name, b.value.data());
  });
  for (size_t i = first, end = members_.size(); i < end; ++i, path_.resize(path_size)) {
    const JsonChildren::Child member = members_[i];
    if (is_ignored(member, 0)) continue;
    to = put_json(put_padded(to, member.name), member.value, depth);
    if (to == nullptr) return nullptr;
    *to++ = ',';
  }
  members_.resize(first);
  return to;
}

// Against a table, a column is the value whose path is its name.
bool Spelling::find_cells(Bytes value, size_t depth) {
  if (depth > deepest_nesting) return false;
  JsonChildren children(value);
  const size_t path_size = path_.size();
  size_t index = 0;
  while (const auto child = children.next()) {
    enter(*child, index++);
    std::ranges::transform(path_, path_.begin(), to_lower);
    if (const size_t place = comparison_.place_of(path_); place != Comparison::left_out) {
      if (child->value != "null") cells_[place] = {child->value};
    } else if (!JsonChildren::are_in(child->value) || std::ranges::contains(comparison_.ignored_paths(), path_)) {
      leave_out();
    } else if (!find_cells(child->value, depth + 1)) {
      return false;
    }
    path_.resize(path_size);
  }
  return children.has_ended_well();
}

}  // namespace hashcut
