#include "core/keys/quoting.h"

#include <fmt/format.h>

#include <charconv>
#include <cstdint>

#include "core/base/text.h"

namespace hashcut {
namespace {

constexpr std::string_view escaped_bytes = "\"\\\n\r\t\b\f";
constexpr std::string_view escape_letters = "\"\\nrtbf";

void write_escape(uint8_t code, const Append& append) {
  const size_t named = escaped_bytes.find(static_cast<char>(code));
  append(named != std::string_view::npos ? std::string{'\\', escape_letters[named]} : fmt::format("\\u{:04x}", code));
}

}  // namespace

bool write_json_string(std::string_view text, StrayBytes stray_bytes, const Append& append) {
  bool valid = true;
  append("\"");
  for (size_t plain = 0;;) {
    if (plain == text.size()) break;
    const auto byte = static_cast<uint8_t>(text[plain]);
    const size_t length = byte < 0x80 ? 1 : utf8_length(text.substr(plain));
    // Terminals obey U+0080 to U+009F too.
    const bool high_control = length == 2 && byte == 0xc2 && static_cast<uint8_t>(text[plain + 1]) < 0xa0;
    const bool escaped = byte < ' ' || byte == '"' || byte == '\\' || byte == 0x7f || high_control;
    valid &= length != 0;
    if (!escaped && (length != 0 || stray_bytes == StrayBytes::keep)) {
      plain += std::max<size_t>(length, 1);
      continue;
    }
    append(text.substr(0, plain));
    escaped ? write_escape(static_cast<uint8_t>(text[plain + length - 1]), append) : append("\xef\xbf\xbd");
    text.remove_prefix(plain + std::max<size_t>(length, 1));
    plain = 0;
  }
  append(text);
  append("\"");
  return valid;
}

std::optional<std::string_view> read_json_string(std::string_view text, char* to) {
  size_t size = 0;
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] != '\\') {
      to[size++] = text[i];
    } else if (const size_t named = escape_letters.find(text[++i]); named != std::string_view::npos) {
      to[size++] = escaped_bytes[named];
    } else if (i + 5 < text.size()) {
      uint8_t code = 0;
      std::from_chars(&text[i + 1], &text[i + 5], code, 16);
      if (code >= 0x80) to[size++] = '\xc2';
      to[size++] = static_cast<char>(code);
      i += 4;
    }
  }
  // Writing it again is the check of everything above.
  bool same = true;
  write_json_string({to, size}, StrayBytes::keep, [&](std::string_view piece) {
    same = same && text.starts_with(piece);
    if (same) text.remove_prefix(piece.size());
  });
  return same && text.empty() ? std::optional(std::string_view(to, size)) : std::nullopt;
}

bool is_quoted(std::string_view text, std::string_view specials) {
  for (std::string content; text.starts_with('"') && text.ends_with('"') && text.contains('\\');) {
    std::string room(text.size(), '\0');
    const auto inner = read_json_string(text, room.data());
    if (!inner) return false;
    if (inner->find_first_of(specials) != std::string_view::npos) return true;
    room.resize(inner->size());
    text = content = std::move(room);
  }
  return false;
}

std::string_view stored_spelling(std::string_view key, char* to) {
  size_t size = 0;
  for (size_t start = 0; start <= key.size();) {
    const std::string_view part = key.substr(start, key.find('\t', start) - start);
    if (start > 0) to[size++] = '\t';
    const auto inner = is_quoted(part, part_breaks) ? read_json_string(part, to + size) : std::nullopt;
    size += inner && inner->find('\t') == std::string_view::npos ? inner->size() : part.copy(to + size, part.size());
    start += part.size() + 1;
  }
  return {to, size};
}

}  // namespace hashcut
