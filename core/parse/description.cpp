// Finds the names that a record has, and then reads them as a job would.
#include "core/parse/description.h"

#include <simdjson.h>

#include "core/keys/parts.h"
#include "core/parse/header.h"
#include "core/parse/json_cutter.h"
#include "core/parse/log_format.h"
#include "core/parse/logfmt.h"
#include "core/parse/pattern.h"

namespace hashcut {
namespace {

namespace json = simdjson::ondemand;
using Names = std::vector<std::string>;

constexpr size_t most_names = 250;
constexpr size_t longest_value = 64 * 1024;
constexpr size_t deepest_path = 32;

// As far as the value is sound.
void add_paths(json::value value, const std::string& path, size_t depth, Names& paths) {
  json::json_type type = json::json_type::null;
  const std::string prefix = depth == 0 ? "" : path + '.';
  if (value.type().get(type) != 0 || paths.size() == most_names || depth == deepest_path) return;
  if (json::object object; type == json::json_type::object && value.get_object().get(object) == 0) {
    for (auto member : object) {
      std::string_view name;
      json::value child;
      if (member.unescaped_key().get(name) != 0 || member.value().get(child) != 0) return;
      add_paths(child, prefix + std::string(name.substr(0, 256)), depth + 1, paths);
    }
  } else if (json::array array; type == json::json_type::array && value.get_array().get(array) == 0) {
    size_t index = 0;
    for (auto item : array) {
      json::value child;
      if (item.get(child) != 0) return;
      add_paths(child, prefix + std::to_string(index++), depth + 1, paths);
    }
  } else if (!path.empty()) {
    paths.push_back(path);
  }
}

Names json_paths(std::string_view record) {
  record.remove_prefix(std::min(json_start(record), record.size()));
  json::parser parser;
  json::document document;
  json::value root;
  Names paths;
  if (parser.iterate(record.data(), record.size(), record.size() + key_padding).get(document) == 0 &&
      document.get_value().get(root) == 0) {
    add_paths(root, "", 0, paths);
  }
  return paths;
}

Names names_in(std::string_view record, const Layout& layout, const RecordFormat& format) {
  if (layout.is_json()) return json_paths(record);
  if (layout.log != nullptr) return layout.log->names();
  if (format.pattern) return Pattern::group_names(*format.pattern);
  Names keys;
  for (auto pair = take_logfmt_pair(record); pair && keys.size() < most_names; pair = take_logfmt_pair(record)) {
    if (!std::ranges::contains(keys, pair->key)) keys.emplace_back(pair->key.substr(0, 256));
  }
  return keys;
}

class Describer {
 public:
  Describer(std::string_view record, const Plan& plan) : record_(record), plan_(plan), scratch_(plan, workspace_) {}

  std::optional<std::string> field(int number, Layout layout) {
    layout.fields = {number};
    return read(*make_field_reader(scratch_), layout, 1);
  }

  std::optional<std::string> named(const std::string& name, Layout layout, RecordFormat format) {
    format.parts = {{name}, {.is_guess = true}};
    std::vector<PartSearch> searches(2, {.found = true});
    if (layout.log != nullptr)
      layout.parts = std::make_shared<LogSplitter>(*layout.log, std::vector<LogSplitter::Wanted>{{name, 0}});
    return read(*make_named_reader(layout.kind, format, plan_, scratch_, searches), layout, 2);
  }

 private:
  std::optional<std::string> read(PartReader& reader, const Layout& layout, size_t parts) {
    std::vector<Column> columns(parts);
    scratch_.clear();
    reader.read({&record_, 1}, layout, columns.data());
    const std::string_view part = columns[0][0];
    return is_there(part) ? std::optional(std::string(part.substr(0, longest_value))) : std::nullopt;
  }

  const std::string_view record_;
  const Plan& plan_;
  Workspace workspace_;
  Scratch scratch_;
};

}  // namespace

RecordParts describe_record(std::string_view record, const Layout& layout, const RecordFormat& format,
                            const Plan& plan) {
  RecordParts parts{layout.name};
  Describer describer(record, plan);
  for (int number = 1; !layout.is_json() && parts.fields.size() < 4 * most_names; ++number) {
    auto field = describer.field(number, layout);
    if (!field) break;
    parts.fields.push_back(*std::move(field));
  }
  if (layout.kind == Layout::Kind::fields || layout.kind == Layout::Kind::w3c) {
    for (size_t i = 0; layout.names && i < std::min(layout.names->size(), parts.fields.size()); ++i) {
      if (!(*layout.names)[i].empty()) parts.named.emplace_back((*layout.names)[i], parts.fields[i]);
    }
    for (const auto& [common, own] : log_column_aliases) {
      const auto column = std::ranges::find(parts.named, own, &std::pair<std::string, std::string>::first);
      if (layout.kind == Layout::Kind::w3c && column != parts.named.end())
        parts.named.emplace_back(common, std::string(column->second));
    }
    return parts;
  }
  for (const std::string& name : names_in(record, layout, format)) {
    if (auto value = name.empty() ? std::nullopt : describer.named(name, layout, format))
      parts.named.emplace_back(name, *std::move(value));
  }
  return parts;
}

}  // namespace hashcut
