// One walk over each record finds all paths and checks the rest, since simdjson's On-Demand parser skips what nobody
// asks for, and a record that was cut short must not pass for a whole one. Numbers keep the spelling that they have.
// Records with the shape of one that has been walked need no walk; see json_shape.h.
#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/base/text.h"
#include "core/keys/json_token.h"
#include "core/parse/json_cutter.h"
#include "core/parse/json_shape.h"
#include "core/parse/part_reader.h"

namespace hashcut {
namespace {

namespace json = simdjson::ondemand;

constexpr size_t deepest_nesting = 256;
constexpr size_t most_values = 1024;    // of a shape
constexpr size_t most_partings = 8;     // for each record of a batch, after which the parser takes the rest
constexpr size_t batches_to_pass = 64;  // once there have been too many shapes
constexpr ptrdiff_t most_credit = batch_size;
static_assert(simdjson::SIMDJSON_PADDING <= key_padding);

std::string_view without_prefix(std::string_view line) {
  if (line.starts_with('{')) [[likely]]
    return line;
  const size_t start = json_start(line);
  return start == std::string_view::npos ? line : line.substr(start);
}

class JsonReader : public PartReader {
 public:
  JsonReader(const RecordFormat& format, const Plan& plan, Scratch& scratch, std::span<PartSearch> searches)
      : plan_(plan), scratch_(scratch), searches_(searches) {
    for (size_t part = 0; part < format.parts.size(); ++part) {
      if (!format.parts[part].has_name()) continue;
      const std::string& name = format.parts[part].name;
      paths_.push_back({name, part});
      if (std::string path = plain_json_path(name); path != name) paths_.push_back({std::move(path), part});
    }
    std::ranges::sort(paths_, {}, &Path::name);
  }

  void read(std::span<const std::string_view> lines, const Layout& /*layout*/, Column* columns) override {
    const std::span records(records_.data(), lines.size());
    columns_ = columns;
    const bool uses_shapes = batches_to_pass_ == 0;
    is_searching_ = !std::ranges::all_of(searches_, &PartSearch::found);
    backlog_.clear();
    for (size_t i = 0; i < lines.size(); ++i) {
      records_[i] = without_prefix(lines[i]);
      if (records[i].size() > plan_.chunk / 2) {
        read_long_record(i, records[i]);
      } else if (uses_shapes) {
        fill(i, Gap::absent);
        backlog_.add(i, records[i]);
      } else {
        read_record(parser_, i, records[i]);
      }
    }
    if (!uses_shapes) {
      --batches_to_pass_;
      return;
    }
    // Shapes pay while at most a third of the records need the parser.
    credit_ = std::min(most_credit, credit_ + std::ssize(records) - 3 * read_backlog(records));
    if (credit_ >= 0) return;
    credit_ = most_credit;
    batches_to_pass_ = batches_to_pass;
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

  void fill(size_t record, Gap gap) {
    for (const Path& path : paths_) columns_[path.part][record] = gap_part(gap);
  }

  void read_long_record(size_t record, std::string_view text) {
    if (text.size() > plan_.json_limit) throw TooLong{"the JSON record", &Plan::json_limit, text.size(), record};
    scratch_.claim_workspace();
    json::parser parser;
    read_record(parser, record, text);
  }

  // Returns whether the record is sound.
  bool read_record(json::parser& parser, size_t record, std::string_view text) {
    record_ = record;
    fill(record, Gap::absent);
    if (simdjson::error_code fault{};
        parse(parser, text, fault) || (fault == simdjson::UTF8_ERROR && parse_mended(parser, text)))
      return true;
    fill(record, Gap::broken);
    return false;
  }

  // Returns how many records were parsed.
  ptrdiff_t read_backlog(std::span<const std::string_view> records) {
    ptrdiff_t parsed = 0;
    for (; backlog_.size > 0; ++parsed) {
      const size_t record = backlog_.take();
      shape_.model = records[record];
      shape_.values.clear();
      shape_.picks.clear();
      notes_shape_ = backlog_.partings <= most_partings * records.size();
      const bool sound = read_record(parser_, record, records[record]);
      if (std::exchange(notes_shape_, false) && sound) backlog_.read_alike(shape_);
    }
    return parsed;
  }

  [[gnu::always_inline]] std::string_view take_token(json::value& value) {
    std::string_view token = value.raw_json_token();
    while (token.size() > 1 && is_json_space(token.back())) token.remove_suffix(1);
    token = {token.data() - parsed_ + written_, token.size()};
    if (notes_shape_) note_value(token);
    return token;
  }

  [[gnu::noinline]] void note_value(std::string_view token) {
    shape_.values.push_back(token);
    notes_shape_ = shape_.values.size() < most_values;
  }

  // simdjson takes only UTF-8, so it gets a copy in which other bytes are ASCII. The values come from the original.
  bool parse_mended(json::parser& parser, std::string_view text) {
    std::string copy = std::string(text).append(key_padding, ' ');
    for (size_t at = 0; at < text.size();) {
      const size_t length = utf8_length(text.substr(at));
      if (length == 0) copy[at] = '\x7f';
      at += std::max<size_t>(length, 1);
    }
    simdjson::error_code fault{};
    return parse(parser, {copy.data(), text.size()}, fault, text.data());
  }

  bool parse(json::parser& parser, std::string_view text, simdjson::error_code& fault, const char* original = nullptr) {
    parsed_ = text.data();
    written_ = original != nullptr ? original : parsed_;
    json::document document;
    json::value root;
    fault = parser.iterate(text.data(), text.size(), text.size() + key_padding).get(document);
    if (fault != 0) return false;
    if (document.get_value().get(root) != 0 || !walk(root, {paths_, 0}, {}, 0)) return false;
    return document.current_location().error() == simdjson::OUT_OF_BOUNDS;
  }

  // What simdjson has no type for may still be a number, such as NaN.
  [[gnu::always_inline]] static json::json_type type_of(json::value& value) {
    json::json_type type = json::json_type::null;
    return value.type().get(type) == 0 ? type : json::json_type::number;
  }

  // Walks a value that no path leads to or through.
  [[gnu::always_inline]] bool is_sound(json::value value, size_t depth) {
    const json::json_type type = type_of(value);
    if (type == json::json_type::object || type == json::json_type::array)
      return children_are_sound(value, type, depth + 1);
    if (type != json::json_type::string) return is_json_literal(take_token(value));
    if (notes_shape_) take_token(value);
    return value.get_raw_json_string().error() == 0;
  }

  [[gnu::noinline]] bool children_are_sound(json::value value, json::json_type type, size_t depth) {
    return for_each_child(value, type, depth, [&](json::value child, char /*initial*/, auto /*read_name*/) {
      return is_sound(child, depth);
    });
  }

  // Calls `visit(child, initial, read_name)`; the name of an element is its index. `initial` is the first byte of the
  // name as it is written, or a backslash if that says nothing.
  template <typename Visit>
  static bool for_each_child(json::value value, json::json_type type, size_t depth, Visit visit) {
    if (depth > deepest_nesting) return false;
    if (json::object object; type == json::json_type::object) {
      if (value.get_object().get(object) != 0) return false;
      for (auto member : object) {
        json::field field;
        if (std::move(member).get(field) != 0) return false;
        if (!visit(field.value(), *field.key().raw(), [&](std::string_view& name) { return read_name(field, name); }))
          return false;
      }
      return true;
    }
    json::array array;
    if (value.get_array().get(array) != 0) return false;
    size_t index = 0;
    for (auto item : array) {
      json::value element;
      char digits[20];
      const auto spell_index = [&](std::string_view& name) {
        name = between(digits, std::to_chars(digits, std::end(digits), index++).ptr);
        return true;
      };
      if (item.get(element) != 0 || !visit(element, '\\', spell_index)) return false;
    }
    return true;
  }

  // `ending` are the paths that name this very value.
  bool walk(json::value value, Wanted wanted, std::span<const Path> ending, size_t depth) {
    const json::json_type type = type_of(value);
    if (type == json::json_type::object || type == json::json_type::array) {
      const auto visit = [&](json::value child, char initial, auto read_name) __attribute__((always_inline)) {
        const auto starts_so = [&](const Path& path) { return path.name[wanted.done] == initial; };
        if (initial != '\\' && initial != '"' && !is_searching_ && std::ranges::none_of(wanted.paths, starts_so))
          return is_sound(child, depth + 1);
        std::string_view name;
        if (!read_name(name)) name = "\xff";  // a bad escape, which no path has
        if (is_searching_) offer_name(name, wanted);
        return walk_child(child, name, wanted, depth + 1);
      };
      return for_each_child(value, type, depth + 1, visit);
    }
    if (ending.empty()) return is_sound(value, depth);
    std::string_view text;
    if (!read_scalar(value, type, text)) return false;
    for (const Path& path : ending) {
      columns_[path.part][record_] = text;
      if (notes_shape_) shape_.picks.push_back({shape_.values.size() - 1, columns_[path.part].data()});
    }
    return true;
  }

  bool read_scalar(json::value value, json::json_type type, std::string_view& text) {
    const std::string_view token = take_token(value);
    text = json_token_text(token);
    if (type != json::json_type::string) return is_json_literal(token);
    if (!text.contains('\\')) return value.get_raw_json_string().error() == 0;
    if ((parsed_ != written_ && !simdjson::validate_utf8(text)) || value.get_string().get(text) != 0) return false;
    // The parser's own copy lasts only until the next record.
    char* copy = scratch_.take(text.size());
    text = {copy, text.copy(copy, text.size())};
    return true;
  }

  [[gnu::always_inline]] bool walk_child(json::value value, std::string_view name, Wanted wanted, size_t depth) {
    Wanted below{{}, wanted.done + name.size() + 1};
    std::span<const Path> ending;
    const auto extend = [](std::span<const Path>& paths, const Path& path) {
      paths = {paths.empty() ? &path : paths.data(), &path + 1};
    };
    for (const Path& path : wanted.paths) {
      const std::string_view rest(path.name.data() + wanted.done, path.name.size() - wanted.done);
      if (rest.size() < name.size() || (rest.size() > name.size() && rest[name.size()] != '.')) continue;
      if (rest.starts_with(name)) extend(rest.size() == name.size() ? ending : below.paths, path);
    }
    return ending.empty() && below.paths.empty() ? is_sound(value, depth) : walk(value, below, ending, depth);
  }

  // The name may be what was meant by the rest of a path, or by its next step.
  [[gnu::noinline]] void offer_name(std::string_view name, Wanted wanted) {
    for (const Path& path : wanted.paths) {
      const std::string_view rest = std::string_view(path.name).substr(wanted.done);
      for (const std::string_view typed : {rest, rest.substr(0, rest.find('.'))}) {
        const auto slips = searches_[path.part].found || typed == name ? std::nullopt : slips_between(typed, name);
        if (slips) searches_[path.part].offer(*slips, std::string(path.name).replace(wanted.done, typed.size(), name));
      }
    }
  }

  // Few names have an escape, and the rest need no copy.
  static bool read_name(json::field& field, std::string_view& name) {
    const char* const begin = field.key().raw();
    const char* end = begin;
    while (*end != '"' && *end != '\\') ++end;
    name = between(begin, end);
    return *end == '"' || field.unescaped_key().get(name) == 0;
  }

  const Plan& plan_;
  Scratch& scratch_;
  const std::span<PartSearch> searches_;
  bool is_searching_ = false;
  std::vector<Path> paths_;
  Column records_;
  const char* parsed_ = nullptr;   // the text that the parser has
  const char* written_ = nullptr;  // the record that it stands for
  json::parser parser_;
  JsonBacklog backlog_;
  JsonShape shape_;
  bool notes_shape_ = false;
  ptrdiff_t credit_ = most_credit;
  size_t batches_to_pass_ = 0;
  Column* columns_ = nullptr;
  size_t record_ = 0;
};

}  // namespace

std::unique_ptr<PartReader> make_json_reader(const RecordFormat& format, const Plan& plan, Scratch& scratch,
                                             std::span<PartSearch> searches) {
  return std::make_unique<JsonReader>(format, plan, scratch, searches);
}

}  // namespace hashcut
