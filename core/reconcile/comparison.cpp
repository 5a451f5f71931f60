#include "core/reconcile/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "core/base/text.h"
#include "core/parse/table_row.h"

namespace hashcut {
namespace {

using Names = std::vector<std::string>;
constexpr size_t most_names_shown = 30;

bool is_json(const Comparison::Side& side) { return side.layout && side.layout->is_json(); }
const Names* names_of(const Comparison::Side& side) { return side.layout ? side.layout->names.get() : nullptr; }

bool has_cells(const Comparison::Side& side) {
  return side.layout && (side.layout->names || side.layout->syntax.is_separated());
}

bool contains(const Names& names, const std::string& name) { return std::ranges::find(names, name) != names.end(); }

// Columns that share a name are paired in their order.
Names unique_names(const Names& names) {
  Names unique;
  std::map<std::string, size_t> seen;
  for (const std::string& name : names) {
    const std::string normal = normal_name(name);
    const size_t earlier = seen[normal]++;
    unique.push_back(earlier == 0 ? normal : fmt::format("{}\n{}", normal, earlier));
  }
  return unique;
}

std::optional<int> field_number(const std::string& text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && number != 0 ? std::optional(number) : std::nullopt;
}

template <typename Some>
std::string note_on_lone(const Some& names, const std::string& operand, std::string_view what) {
  std::string list;
  size_t count = 0;
  for (const std::string& name : names) {
    if (++count <= most_names_shown) list += (count > 1 ? ", " : "") + excerpt(name);
  }
  return fmt::format("only {} has the {}{} {}{}, which {} not compared", operand, what, count > 1 ? "s" : "", list,
                     count > most_names_shown ? " and more" : "", count > 1 ? "are" : "is");
}

}  // namespace

Comparison::Comparison(std::array<Side, 2> sides, const Names& ignored) : sides_(std::move(sides)) {
  const Side& first = sides_[sides_[0].layout ? 0 : 1];
  const Side& second = sides_[sides_[1].layout ? 1 : 0];
  if (!first.layout) return;
  const auto has_names = [](const Side& side) { return is_json(side) || names_of(side) != nullptr; };
  if (is_json(first) && is_json(second)) {
    kind_ = Kind::json;
    ignored_paths_ = ignored;
  } else if (has_names(first) && has_names(second)) {
    kind_ = Kind::by_name;
    choose_columns(ignored);
  } else if (is_json(first) || is_json(second)) {
    if (!ignored.empty()) throw Error("JSON and records with no header are compared as bytes; leave out --ignore");
  } else if (has_cells(first) || has_cells(second) || !ignored.empty()) {
    kind_ = Kind::by_position;
    choose_fields(ignored);
  }
  // With the first operand's own separator, most of its records are their own spelling. These two make escapes.
  const FieldSyntax syntax = first.layout->syntax;
  if (syntax.separator != '"' && syntax.separator != 's') separator_ = syntax.separator;
}

std::optional<int> Comparison::number_in_header(const std::string& part, const Side& side) const {
  if (names_of(side) == nullptr) return std::nullopt;
  const Names names = unique_names(*names_of(side));
  const auto found = std::ranges::find(names, normal_name(part));
  return found == names.end() ? std::nullopt : std::optional(static_cast<int>(found - names.begin()) + 1);
}

void Comparison::choose_fields(const Names& ignored) {
  for (const std::string& part : ignored) {
    std::optional<int> number = number_in_header(part, sides_[names_of(sides_[0]) != nullptr ? 0 : 1]);
    if (!number) number = field_number(part);
    if (!number) throw no_such_part(part);
    ignored_fields_.push_back(*number);
  }
}

void Comparison::choose_columns(const Names& ignored) {
  const Side& table = sides_[names_of(sides_[0]) != nullptr ? 0 : 1];
  const Side& other = sides_[names_of(sides_[1]) != nullptr ? 1 : 0];
  const Names names = unique_names(*names_of(table)), other_names = unique_names(*names_of(other));
  for (const std::string& part : ignored) {
    const int count = static_cast<int>(names.size()), number = field_number(part).value_or(count + 1);
    const bool is_name = number_in_header(part, table) || number_in_header(part, other);
    const bool is_number = !is_name && std::abs(number) <= count;
    if (!is_name && !is_number && std::ranges::none_of(sides_, is_json)) throw no_such_part(part);
    ignored_paths_.push_back(is_number ? names[number > 0 ? number - 1 : count + number] : normal_name(part));
  }
  const std::set<std::string> in_other(other_names.begin(), other_names.end());
  for (const std::string& name : names) {
    if (in_other.contains(name) && !contains(ignored_paths_, name)) columns_.emplace_back(name, columns_.size());
  }
  std::ranges::sort(columns_);

  for (const Side& side : sides_) {
    if (names_of(side) == nullptr) continue;
    const Names own = unique_names(*names_of(side));
    Names lone;
    for (size_t i = 0; i < own.size(); ++i) {
      if (place_of(own[i]) == left_out && !contains(ignored_paths_, own[i])) lone.push_back((*names_of(side))[i]);
    }
    if (!lone.empty()) notes_.push_back(note_on_lone(lone, side.name, "column"));
  }
}

Error Comparison::no_such_part(const std::string& part) const {
  std::optional<std::pair<size_t, std::string>> nearest;
  bool has_header = false;
  for (const Side& side : sides_) {
    if (names_of(side) == nullptr) continue;
    has_header = true;
    for (const std::string& name : *names_of(side)) {
      const auto slips = slips_between(part, name);
      if (slips && (!nearest || *slips < nearest->first)) nearest = {*slips, name};
    }
  }
  const std::string advice = nearest      ? fmt::format("; did you mean {}?", excerpt(nearest->second))
                             : has_header ? ""
                                          : "; give a field number, or --header if the files have one";
  return Error(fmt::format("there is no column {} to ignore{}", excerpt(part), advice));
}

size_t Comparison::place_of(std::string_view name) const {
  const auto found = std::ranges::partition_point(columns_, [&](const auto& column) { return column.first < name; });
  return found != columns_.end() && found->first == name ? found->second : left_out;
}

std::vector<size_t> Comparison::places_of(const Names& names) const {
  std::vector<size_t> places;
  for (const std::string& name : unique_names(names)) places.push_back(place_of(name));
  return places;
}

// Those that sort first are kept, so that the note does not depend on the threads.
void Comparison::leaves_out(const std::string& path) {
  const std::lock_guard lock(mutex_);
  paths_left_out_.insert(path);
  if (paths_left_out_.size() > most_names_shown + ignored_paths_.size() + 1) {
    paths_left_out_.erase(std::prev(paths_left_out_.end()));
  }
}

Names Comparison::notes() const {
  Names notes = notes_;
  if (kind_ == Kind::json) {
    for (const std::string& path : ignored_paths_) {
      if (!paths_left_out_.contains(path)) notes.push_back(fmt::format("no record has {} to ignore", excerpt(path)));
    }
    return notes;
  }
  std::set<std::string> lone = paths_left_out_;
  for (const std::string& path : ignored_paths_) lone.erase(path);
  if (!lone.empty()) notes.push_back(note_on_lone(lone, sides_[is_json(sides_[0]) ? 0 : 1].name, "member"));
  return notes;
}

}  // namespace hashcut
