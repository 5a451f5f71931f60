#include "core/emit/line_format.h"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/format.h>

#include <string>

#include "core/base/text.h"
#include "core/keys/decimal.h"

namespace hashcut {
namespace {

constexpr size_t piece_size = 3 * 1024;

// A spreadsheet runs what starts with one of these, unless it is a number.
bool is_formula(std::string_view cell) {
  return cell.size() > 1 && std::string_view("=+-@\t\r").find(cell.front()) != cell.npos && !parse_decimal(cell);
}

void write_csv_cell(std::string_view cell, const Append& append) {
  const bool is_quoted = cell.find_first_of(",;\t\"\r\n") != cell.npos;
  if (is_quoted) append("\"");
  if (is_formula(cell)) append("'");
  for (size_t quote = 0; (quote = cell.find('"')) != cell.npos; cell.remove_prefix(quote + 1)) {
    append(cell.substr(0, quote + 1));
    append("\"");
  }
  append(cell);
  if (is_quoted) append("\"");
}

void write_base64(std::string_view bytes, const Append& append) {
  namespace iterators = boost::archive::iterators;
  using Encoder = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  for (size_t offset = 0; offset < bytes.size(); offset += piece_size) {
    const std::string_view piece = bytes.substr(offset, piece_size);
    append(std::string(Encoder(piece.data()), Encoder(piece.data() + piece.size())));
  }
  append(std::string((3 - bytes.size() % 3) % 3, '='));
}

}  // namespace

void write_plain_line(std::string_view text, std::string_view measure, const ResultStyle& style, const Append& append) {
  if (style.counts) {
    append(measure);
    append("\t");
  }
  if (style.quotes(text)) {
    write_json_string(text, StrayBytes::keep, append);
  } else {
    append(text);
  }
  append({&style.terminator, 1});
}

void write_json_key(std::string_view text, const Append& append) {
  append("\"key\":");
  if (!write_json_string(text, StrayBytes::replace, append)) {
    append(",\"key_base64\":\"");
    write_base64(text, append);
    append("\"");
  }
}

void write_json_line(std::string_view text, std::string_view measure, const ResultStyle& style, const Append& append) {
  append("{");
  write_json_key(text, append);
  if (style.counts) {
    append(",\"count\":");
    append(measure);
  }
  if (const std::vector<std::string>& names = style.shape->names; names.size() > 1 || style.prints_tuples) {
    for_each_part(text, style, [&](size_t index, std::string_view part) {
      append(index == 0 ? ",\"parts\":{" : ",");
      write_json_string(names[index], StrayBytes::replace, append);
      append(":");
      write_json_string(part, StrayBytes::replace, append);
    });
    append("}");
  }
  append("}\n");
}

void write_csv_line(std::string_view text, std::string_view measure, const ResultStyle& style, const Append& append) {
  for_each_part(text, style, [&](size_t index, std::string_view part) {
    if (index > 0) append(",");
    write_csv_cell(part, append);
  });
  if (style.counts) {
    append(",");
    append(measure);
  }
  append("\n");
}

void write_csv_header(const ResultStyle& style, const Append& append) {
  for (const std::string& name : style.shape->names) {
    if (&name != style.shape->names.data()) append(",");
    write_csv_cell(name, append);
  }
  append(style.counts ? fmt::format(",{}\n", name_of(style.measure)) : "\n");
}

void for_each_part(std::string_view text, const ResultStyle& style,
                   const std::function<void(size_t index, std::string_view part)>& visit) {
  const size_t parts = style.shape->names.size();
  if (parts == 1) return visit(0, text);
  for (size_t index = 0; index < parts; ++index) {
    const std::string_view part = text.substr(0, text.find('\t'));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    std::string room(part.starts_with('"') && is_quoted(part, part_breaks) ? part.size() : 0, '\0');
    visit(index, room.empty() ? part : *read_json_string(part, room.data()));
  }
}

void write_for_terminal(std::string_view text, const Append& append) {
  while (!text.empty()) {
    size_t size = text.starts_with("\r\n") ? 2 : text.front() == '\n' || text.front() == '\t' ? 1 : 0;
    if (size > 0) {
      append(text.substr(0, size));
    } else {
      do {
        size += std::max<size_t>(1, utf8_length(text.substr(size)));
      } while (size < std::min(text.size(), piece_size) && static_cast<uint8_t>(text[size]) >= ' ');
      append(printable(text.substr(0, size)));
    }
    text.remove_prefix(size);
  }
}

}  // namespace hashcut
