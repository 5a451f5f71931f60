// One walk over each record finds all paths and checks the rest, since simdjson's On-Demand parser skips what nobody
// asks for, and a record that was cut short must not pass for a whole one. Numbers keep the spelling that they have.
#include <hashcut/keys/parts.h>
#include <hashcut/scan/part_reader.h>

#include <simdjson.h>

#include <algorithm>

namespace hashcut {
namespace {

namespace json = simdjson::ondemand;

constexpr size_t deepest_nesting = 256;
static_assert(simdjson::SIMDJSON_PADDING <= key_padding);

class JsonReader : public PartReader {
 public:
  JsonReader(const RecordFormat& format, const Plan& plan, Scratch& scratch) : plan_(plan), scratch_(scratch) {
    for (const RecordFormat::Part& part : format.parts) paths_.push_back({part.name, paths_.size()});
    std::ranges::sort(paths_, {}, &Path::name);
  }

  void read(std::span<const std::string_view> records, const Layout& /*layout*/, Column* columns) override {
    columns_ = columns;
    for (record_ = 0; record_ < records.size(); ++record_) {
      const std::string_view text = records[record_];
      fill(Gap::absent);
      if (!(text.size() <= plan_.chunk / 2 ? parse(parser_, text) : parse_long(text))) fill(Gap::broken);
    }
  }

 private:
  struct Path {
    std::string name;
    size_t part;
  };
  // The paths that lead through the value in hand. Being sorted, they are neighbours; all have matched as far as
  // `done`.
  struct Wanted {
    std::span<const Path> paths;
    size_t done = 0;
  };

  void fill(Gap gap) {
    for (const Path& path : paths_) columns_[path.part][record_] = gap_part(gap);
  }

  bool parse_long(std::string_view text) {
    if (text.size() > plan_.json_limit) throw TooLong{record_, 0, "the JSON record", &Plan::json_limit, text.size()};
    scratch_.claim_workspace();
    json::parser parser;
    return parse(parser, text);
  }

  bool parse(json::parser& parser, std::string_view text) {
    json::document document;
    json::value root;
    if (parser.iterate(text.data(), text.size(), text.size() + key_padding).get(document) != 0) return false;
    if (document.get_value().get(root) != 0 || !walk(root, {paths_, 0}, {}, 0)) return false;
    return document.current_location().error() == simdjson::OUT_OF_BOUNDS;
  }

  // `ending` are the paths that name this very value.
  bool walk(json::value value, Wanted wanted, std::span<const Path> ending, size_t depth) {
    json::json_type type{};
    if (value.type().get(type) != 0) return false;
    if (type == json::json_type::object) return depth < deepest_nesting && walk_object(value, wanted, depth + 1);
    if (type == json::json_type::array) return depth < deepest_nesting && walk_array(value, wanted, depth + 1);
    if (type == json::json_type::string && ending.empty()) return value.get_raw_json_string().error() == 0;

    std::string_view text;
    if (!read_scalar(value, type, text)) return false;
    for (const Path& path : ending) columns_[path.part][record_] = text;
    return true;
  }

  bool read_scalar(json::value value, json::json_type type, std::string_view& text) {
    if (type == json::json_type::string) {
      if (value.get_string().get(text) != 0) return false;
      // The parser's own copy lasts only until the next record.
      char* copy = scratch_.take(text.size());
      text = {copy, text.copy(copy, text.size())};
      return true;
    }
    text = value.raw_json_token();
    while (static_cast<uint8_t>(text.back()) <= ' ') text.remove_suffix(1);
    if (type == json::json_type::number) return value.get_double().error() == 0;
    if (type == json::json_type::boolean) return value.get_bool().error() == 0;
    const bool is_null = text == "null";
    text = gap_part(Gap::empty);
    return is_null;
  }

  bool walk_child(json::value value, std::string_view name, Wanted wanted, size_t depth) {
    Wanted below{{}, wanted.done + name.size() + 1};
    std::span<const Path> ending;
    const auto extend = [](std::span<const Path>& paths, const Path& path) {
      paths = {paths.empty() ? &path : paths.data(), &path + 1};
    };
    for (const Path& path : wanted.paths) {
      const std::string_view rest = std::string_view(path.name).substr(wanted.done);
      if (rest.size() < name.size() || (rest.size() > name.size() && rest[name.size()] != '.')) continue;
      if (rest.starts_with(name)) extend(rest.size() == name.size() ? ending : below.paths, path);
    }
    return walk(value, below, ending, depth);
  }

  bool walk_object(json::value value, Wanted wanted, size_t depth) {
    json::object object;
    if (value.get_object().get(object) != 0) return false;
    for (auto member : object) {
      json::field field;
      std::string_view name;
      if (std::move(member).get(field) != 0) return false;
      if (!wanted.paths.empty() && !read_name(field, name)) return false;
      if (!walk_child(field.value(), name, wanted, depth)) return false;
    }
    return true;
  }

  // Few names have an escape, and the rest need no copy.
  static bool read_name(json::field& field, std::string_view& name) {
    const char* const begin = field.key().raw();
    const char* end = begin;
    while (*end != '"' && *end != '\\') ++end;
    name = between(begin, end);
    return *end == '"' || field.unescaped_key().get(name) == 0;
  }

  bool walk_array(json::value value, Wanted wanted, size_t depth) {
    json::array array;
    if (value.get_array().get(array) != 0) return false;
    size_t index = 0;
    for (auto item : array) {
      json::value element;
      if (item.get(element) != 0) return false;
      if (!walk_child(element, wanted.paths.empty() ? "" : std::to_string(index++), wanted, depth)) return false;
    }
    return true;
  }

  const Plan& plan_;
  Scratch& scratch_;
  std::vector<Path> paths_;
  json::parser parser_;
  Column* columns_ = nullptr;
  size_t record_ = 0;
};

}  // namespace

std::unique_ptr<PartReader> make_json_reader(const RecordFormat& format, const Plan& plan, Scratch& scratch) {
  return std::make_unique<JsonReader>(format, plan, scratch);
}

}  // namespace hashcut
