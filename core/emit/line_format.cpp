#include "core/emit/line_format.h"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/format.h>

#include <string>

#include "core/base/text.h"

namespace hashcut {
namespace {

constexpr size_t piece_size = 3 * 1024;

void write_count(uint64_t count, const Append& append) {
  const fmt::format_int digits(count);
  append({digits.data(), digits.size()});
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

void write_plain_line(std::string_view text, uint64_t count, const ResultStyle& style, const Append& append) {
  if (style.counts) {
    write_count(count, append);
    append("\t");
  }
  if (style.quotes(text)) {
    write_json_string(text, StrayBytes::keep, append);
  } else {
    append(text);
  }
  append({&style.terminator, 1});
}

void write_json_line(std::string_view text, uint64_t count, const ResultStyle& style, const Append& append) {
  append("{\"key\":");
  if (!write_json_string(text, StrayBytes::replace, append)) {
    append(",\"key_base64\":\"");
    write_base64(text, append);
    append("\"");
  }
  if (style.counts) {
    append(",\"count\":");
    write_count(count, append);
  }
  append("}\n");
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
