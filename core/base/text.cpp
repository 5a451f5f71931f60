#include "core/base/text.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "core/base/temp_account.h"

namespace hashcut {
namespace {

constexpr size_t excerpt_bytes = 60;

// C0, DEL and C1: terminals obey all three.
bool is_control(std::string_view character) {
  const auto lead = static_cast<uint8_t>(character[0]);
  return lead < 0x20 || lead == 0x7f || (lead == 0xc2 && static_cast<uint8_t>(character[1]) < 0xa0);
}

std::string escaped(char byte) {
  if (byte == '\t') return "\\t";
  if (byte == '\n') return "\\n";
  if (byte == '\r') return "\\r";
  return fmt::format("\\x{:02x}", static_cast<uint8_t>(byte));
}

}  // namespace

size_t utf8_length(std::string_view text) {
  if (text.empty()) return 0;
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (text.size() < length) return 0;
  uint32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr std::array<uint32_t, 5> least_code = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < least_code[length] || code > 0x10ffff || surrogate ? 0 : length;
}

std::string printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const size_t length = utf8_length(text);
    const bool plain = length != 0 && !is_control(text);
    if (plain) {
      shown += text.substr(0, length);
    } else {
      shown += escaped(text[0]);
    }
    text.remove_prefix(plain ? length : 1);
  }
  return shown;
}

std::string excerpt(std::string_view text) {
  size_t end = 0;
  while (end < std::min(text.size(), excerpt_bytes)) end += std::max<size_t>(utf8_length(text.substr(end)), 1);
  return fmt::format("\"{}{}\"", printable(text.substr(0, end)), end < text.size() ? "..." : "");
}

std::optional<size_t> slips_between(std::string_view typed, std::string_view name) {
  constexpr size_t longest = 64;
  const size_t most = std::min<size_t>(typed.size() / 3, 2);
  if (typed.size() > name.size() + most || name.size() > typed.size() + most || name.size() >= longest) return {};
  const auto same = [&](size_t i, size_t j) { return strncasecmp(&typed[i - 1], &name[j - 1], 1) == 0; };
  // The edit distance, in which two letters that have changed places count once.
  std::array<size_t, longest> rows[3];
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (size_t i = 1; i <= typed.size(); ++i) {
    auto &row = rows[i % 3], &above = rows[(i - 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= name.size(); ++j) {
      row[j] = std::min({above[j - 1] + !same(i, j), above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
    }
  }
  const size_t slips = rows[typed.size() % 3][name.size()];
  return slips <= most ? std::optional(slips) : std::nullopt;
}

void with_name(std::string_view name, const std::function<void()>& work) {
  try {
    work();
  } catch (const TempSpaceFull&) {
    throw;  // all jobs share that space, and may yet do with less
  } catch (const Error& error) {
    if (name.empty()) throw;
    throw Error(fmt::format("{}: {}", printable(name), error.what()), error.kind());
  }
}

std::string format_size(uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::array units = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  double amount = static_cast<double>(bytes) / 1024;
  for (; amount >= 1023.95; ++unit) amount /= 1024;
  std::string number = fmt::format("{:.1f}", amount);
  if (number.ends_with(".0")) number.resize(number.size() - 2);
  return fmt::format("{} {}", number, units[unit]);
}

}  // namespace hashcut
