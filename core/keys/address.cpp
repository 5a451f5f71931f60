#include "core/keys/address.h"

#include <array>
#include <charconv>
#include <utility>

#include "core/keys/parts.h"

namespace hashcut {
namespace {

// 0 to 15 for a hexadecimal digit, 16 for the rest of what names are made of, and more for anything else.
constexpr uint8_t name_letter = 16;
constexpr auto byte_values = [] {
  std::array<uint8_t, 256> values{};
  values.fill(UINT8_MAX);
  for (uint8_t i = 0; i < 26; ++i) values['a' + i] = values['A' + i] = i < 6 ? 10 + i : name_letter;
  for (uint8_t i = 0; i < 10; ++i) values['0' + i] = i;
  values['_'] = name_letter;
  return values;
}();

// A text that reads as NULs outside its bounds.
struct Cursor {
  std::string_view text;
  size_t at;

  char peek(size_t ahead = 0) const { return at + ahead < text.size() ? text[at + ahead] : '\0'; }
  char behind(size_t back) const { return back <= at ? text[at - back] : '\0'; }
};

unsigned value_of(char byte) { return byte_values[static_cast<uint8_t>(byte)]; }
bool is_hex(char byte) { return value_of(byte) < name_letter; }
bool is_name(char byte) { return value_of(byte) <= name_letter; }

std::optional<uint32_t> take_quad(Cursor& cursor) {
  Cursor ahead = cursor;
  uint32_t quad = 0;
  for (int octet = 0; octet < 4; ++octet) {
    if (octet > 0 && ahead.peek() != '.') return std::nullopt;
    ahead.at += octet > 0;
    unsigned value = 0, digits = 0;
    for (; digits < 3 && is_digit(ahead.peek()); ++digits, ++ahead.at) value = value * 10 + value_of(ahead.peek());
    if (digits == 0 || value > 255) return std::nullopt;
    quad = quad << 8 | value;
  }
  cursor = ahead;
  return quad;
}

// Stops before a last group that can only be a port: a ninth one, one of five digits, or one after a dotted quad.
std::optional<Address> take_v6(Cursor& cursor) {
  Cursor ahead = cursor;
  Uint128 before_gap = 0, bits = 0;
  unsigned groups = 0;
  std::optional<unsigned> gap;
  for (size_t colons = 0; groups < 8 && (groups < 7 || !gap); colons = 1) {
    if (!gap && ahead.peek() == ':' && ahead.peek(1) == ':') {
      gap = groups;
      before_gap = std::exchange(bits, 0);
      ahead.at += 2;
      colons = 0;
    }
    if (colons == 1 && ahead.peek() != ':') break;
    Cursor group{ahead.text, ahead.at + colons};
    unsigned value = 0, digits = 0;
    for (; digits < 5 && is_hex(group.peek(digits)); ++digits) value = value << 4 | value_of(group.peek(digits));
    if (digits == 0 || digits == 5) break;
    if (const auto quad = group.peek(digits) == '.' ? take_quad(group) : std::nullopt) {
      bits = bits << 32 | *quad;
      groups += 2;
      ahead = group;
      break;
    }
    bits = bits << 16 | value;
    ++groups;
    ahead.at = group.at + digits;
  }
  if (gap ? groups > 7 : groups != 8) return std::nullopt;
  cursor = ahead;
  return Address{gap.value_or(0) == 0 ? bits : bits | before_gap << (128 - 16 * *gap)};
}

bool starts_word(const Cursor& cursor) {
  const char last = cursor.behind(1);
  return !is_name(last) && !((last == '.' || last == '-' || last == '/') && is_name(cursor.behind(2)));
}

bool ends_word(const Cursor& cursor) {
  const char next = cursor.peek();
  return !is_name(next) && !((next == '.' || next == '-') && is_name(cursor.peek(1)));
}

// After IPv6, a colon may start a port or end a phrase, but no further group.
bool ends_v6(Cursor cursor) {
  if (cursor.peek() != ':') return ends_word(cursor);
  const size_t port = ++cursor.at;
  while (is_digit(cursor.peek())) ++cursor.at;
  if (cursor.at == port) return cursor.peek() != ':' && !is_hex(cursor.peek());
  return cursor.at - port > 1 && ends_word(cursor) && !(cursor.peek() == ':' && is_name(cursor.peek(1)));
}

}  // namespace

// Every address has a dot or a colon within its first five bytes, so only the words before those are tried.
std::optional<FoundAddress> find_address(std::string_view text, size_t from) {
  size_t no_v6_before = from;
  for (size_t mark = from; mark < text.size(); ++mark) {
    if (text[mark] != '.' && text[mark] != ':') continue;
    Cursor cursor{text, mark};
    while (cursor.at > from && is_hex(cursor.behind(1))) --cursor.at;
    const size_t begin = cursor.at;
    const bool is_no_version = text[mark] == ':' && mark - begin == 4 && cursor.behind(1) == '/';  // host/2001:db8::1
    if (!starts_word(cursor) && !is_no_version) continue;
    if (text[mark] == '.') {
      const auto quad = take_quad(cursor);
      if (quad && ends_word(cursor)) return FoundAddress{Address::from_v4(*quad), begin, cursor.at};
    } else if (begin >= no_v6_before) {
      const auto address = take_v6(cursor);
      if (address && cursor.at - begin > 2 && ends_v6(cursor)) return FoundAddress{*address, begin, cursor.at};
      // No tail of a run of groups, such as a fingerprint, is an address.
      for (cursor.at = mark; cursor.peek() == ':' || is_hex(cursor.peek());) ++cursor.at;
      no_v6_before = cursor.at;
    }
  }
  return std::nullopt;
}

std::optional<Network> parse_network(std::string_view text) {
  Cursor cursor{text, 0};
  const auto quad = take_quad(cursor);
  const auto address = quad ? Address::from_v4(*quad) : take_v6(cursor);
  if (!address) return std::nullopt;
  if (cursor.at == text.size()) return Network{*address, address->width()};
  if (cursor.peek() != '/') return std::nullopt;

  unsigned prefix = 0;
  const auto [end, error] = std::from_chars(text.data() + cursor.at + 1, text.data() + text.size(), prefix);
  if (error != std::errc() || end != text.data() + text.size() || prefix > (quad ? 32 : 128)) return std::nullopt;
  const unsigned long_prefix = quad ? prefix + 96 : prefix;
  const Address first{address->bits & ~Address{}.host_bits(long_prefix)};
  return Network{first, long_prefix - (128 - first.width())};
}

}  // namespace hashcut
