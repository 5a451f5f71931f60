// What `diff` compares of the records of its two operands, as their first layouts decide.
#pragma once

#include <hashcut/base/error.h>

#include <array>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/parse/chunk.h"

namespace hashcut {

class Comparison {
 public:
  enum class Kind {
    bytes,
    json,
    by_position,  // cells
    by_name,      // cells, or the members of JSON that stands against a table
  };

  struct Side {
    std::string name;              // for messages
    std::optional<Layout> layout;  // none if it is empty, or if only bytes can be compared
  };

  // Throws an Error if a part to ignore is not there.
  Comparison(std::array<Side, 2> sides, const std::vector<std::string>& ignored);

  Kind kind() const { return kind_; }
  char separator() const { return separator_; }

  // By name: how many columns are compared, and the place among them of each column of a table.
  static constexpr size_t left_out = SIZE_MAX;
  size_t columns() const { return columns_.size(); }
  std::vector<size_t> places_of(const std::vector<std::string>& names) const;
  size_t place_of(std::string_view name) const;
  // By position: the numbers of the fields to ignore.
  const std::vector<int>& ignored_fields() const { return ignored_fields_; }
  // In JSON.
  const std::vector<std::string>& ignored_paths() const { return ignored_paths_; }

  // Any worker may tell of a member of JSON that it has left out.
  void leaves_out(const std::string& path);
  std::vector<std::string> notes() const;

 private:
  void choose_fields(const std::vector<std::string>& ignored);
  void choose_columns(const std::vector<std::string>& ignored);
  std::optional<int> number_in_header(const std::string& part, const Side& side) const;
  Error no_such_part(const std::string& part) const;

  const std::array<Side, 2> sides_;
  Kind kind_ = Kind::bytes;
  char separator_ = ',';
  std::vector<std::pair<std::string, size_t>> columns_;  // sorted by name, each with its place
  std::vector<int> ignored_fields_;
  std::vector<std::string> ignored_paths_;
  std::vector<std::string> notes_;

  std::mutex mutex_;
  std::set<std::string> paths_left_out_;
};

}  // namespace hashcut
