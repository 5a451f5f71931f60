#include "core/keys/print.h"

#include <array>
#include <charconv>

namespace hashcut {
namespace {

struct Octet {
  char text[4];  // with its dot
  uint32_t size;
};

constexpr auto octets = [] {
  std::array<Octet, 256> table{};
  for (unsigned value = 0; value < 256; ++value) {
    Octet& octet = table[value];
    for (const unsigned place : {100U, 10U, 1U}) {
      if (value >= place || place == 1) octet.text[octet.size++] = static_cast<char>('0' + value / place % 10);
    }
    octet.text[octet.size++] = '.';
  }
  return table;
}();

char* print_quad(char* to, uint32_t quad) {
  for (const unsigned shift : {24U, 16U, 8U, 0U}) {
    const Octet& octet = octets[quad >> shift & 0xff];
    std::memcpy(to, octet.text, sizeof(octet.text));
    to += octet.size;
  }
  return to - 1;
}

char* print_prefix(char* to, unsigned prefix) {
  *to = '/';
  return print_unsigned(to + 1, prefix);
}

// As bitmaps give them: most differ from the one before in their last four digits alone.
bool are_close_integers(const Rows<Number>& rows) {
  constexpr Number least = integer_bias + 10000;
  if (rows.size < 2 || rows.keys[rows.size - 1] - rows.keys[0] > rows.size * 1000) return false;
  Number signs = 0;
  for (const Number key : std::span(rows.keys, rows.size)) signs |= key - least;
  return signs >> 63 == 0;
}

char* print_close_integers(char* to, std::span<const Number> keys, char terminator) {
  Number base = 0;  // what the leading digits stand for
  uint64_t leading = 0;
  size_t leading_size = 0;
  for (const Number key : keys) {
    if (key - base >= 10000) [[unlikely]] {
      const uint64_t value = (key - integer_bias) / 10000;
      base = value * 10000 + integer_bias;
      leading_size = between(to, print_unsigned(to, value)).size();
      leading = load<uint64_t>(to);
    }
    store(to, leading);
    store(to + leading_size, four_digits[key - base] | 0x30303030);
    to[leading_size + 4] = terminator;
    to += leading_size + 5;
  }
  return to;
}

}  // namespace

constexpr std::array<uint32_t, 10000> four_digits = [] {
  std::array<uint32_t, 10000> table{};
  for (uint32_t i = 0; i < table.size(); ++i) {
    table[i] = i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
  }
  return table;
}();

char* print_address(char* to, Address address) {
  if (address.is_v4()) return print_quad(to, static_cast<uint32_t>(address.bits));
  const auto group = [&](int i) { return static_cast<uint16_t>(address.bits >> (112 - 16 * i)); };
  // The first of the longest runs of two or more zero groups becomes `::`.
  int gap = -1, gap_size = 1;
  for (int i = 0, run = 0; i < 8; ++i) {
    run = group(i) == 0 ? run + 1 : 0;
    if (run > gap_size) gap = i - run + 1, gap_size = run;
  }
  for (int i = 0; i < 8; ++i) {
    if (i == gap) {
      *to++ = ':';
      i += gap_size - 1;
      if (i == 7) *to++ = ':';
      continue;
    }
    if (i > 0) *to++ = ':';
    to = std::to_chars(to, to + 4, group(i), 16).ptr;
  }
  return to;
}

template <typename Key>
[[gnu::flatten]] char* print_key(char* to, Key key, const KeyOptions& options) {
  if (options.type == KeyType::integer) return print_integer(to, integer_of(key));
  const Address address = address_of(key);
  to = print_address(to, address);
  if constexpr (!is_fixed_width<Key>) {
    if (is_range(key)) return print_prefix(to, range_of(key).prefix);
  }
  return options.mask ? print_prefix(to, address.is_v4() ? options.mask->v4 : options.mask->v6) : to;
}

template <typename Key>
[[gnu::flatten]] char* print_lines(char* to, const Rows<Key>& rows, const KeyOptions& options, char terminator) {
  if constexpr (std::is_same_v<Key, Number>) {
    if (options.type == KeyType::integer && are_close_integers(rows))
      return print_close_integers(to, {rows.keys, rows.size}, terminator);
  }
  // Copies, which the compiler need not read again after each byte that is written.
  const KeyOptions local_options = options;
  for (const Key key : std::span(rows.keys, rows.size)) {
    to = print_key(to, key, local_options);
    *to++ = terminator;
  }
  return to;
}

template char* print_key(char*, Number, const KeyOptions&);
template char* print_key(char*, WideNumber, const KeyOptions&);
template char* print_key(char*, Bytes, const KeyOptions&);
template char* print_lines(char*, const Rows<Number>&, const KeyOptions&, char);
template char* print_lines(char*, const Rows<WideNumber>&, const KeyOptions&, char);

}  // namespace hashcut
