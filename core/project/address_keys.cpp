// The part of KeyMaker that decides which address of a record is its key.
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/keys/parts.h"
#include "core/keys/print.h"
#include "core/project/key_maker.h"

namespace hashcut {
namespace {

constexpr size_t most_choices = 4;

std::string printed(Address address) {
  char text[longest_printed_key + key_padding];
  return {text, print_address(text, address)};
}

// "-f 6 picks 192.0.2.1, -f 9 picks 198.51.100.7"
std::string describe_choices(std::string_view line, FieldSyntax syntax) {
  std::string choices;
  size_t count = 0;
  for (int number = 1; count < most_choices && number < 1000; ++number) {
    std::string_view field;
    select_fields({&line, 1}, syntax, number, &field);
    if (is_gap(field, Gap::absent)) break;
    if (const auto found = find_address(field)) {
      choices += fmt::format("{}-f {} picks {}", count++ > 0 ? ", " : "", number, printed(found->address));
    }
  }
  return count > 1 ? choices : choices + ", and --regex can pick another";
}

std::string_view first_field(std::string_view line, std::optional<char> delimiter, bool is_list) {
  size_t size = 0;
  const auto starts_remark = [&](char byte) { return is_list && (byte == '#' || byte == ';' || byte == ','); };
  while (size < line.size() && !is_blank(line[size]) && line[size] != delimiter && !starts_remark(line[size])) ++size;
  return line.substr(0, size);
}

// Whether the `length` bytes that a fast parser has read are a whole address.
bool address_ends_at(std::string_view text, size_t length) {
  const auto ends_address = [](char next) { return next == ' ' || next == '\t' || next == ':' || next == ','; };
  return length != 0 && (length == text.size() || ends_address(text[length]));
}

}  // namespace

void KeyMaker::make_addresses(std::span<const std::string_view> parts, bool whole) {
  uint32_t quads[batch_capacity], lengths[batch_capacity];
  const auto network = static_cast<uint32_t>(~low_bits(32 - format_.keys.mask.value_or(Mask{}).v4));
  if (parse_leading_quads(parts, quads, lengths)) {
    for (size_t i = 0; i < parts.size(); ++i) numbers_.keys[i] = quads[i] & network;
    return numbers_.one_for_each_record(parts.size());
  }
  size_t size = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (address_ends_at(parts[i], lengths[i])) [[likely]] {
      numbers_.keys[size] = quads[i] & network;
      numbers_.records[size++] = static_cast<uint16_t>(i);
      continue;
    }
    numbers_.size = size;
    Address address;
    if (address_ends_at(parts[i], parse_leading_groups(parts[i], address))) {
      add_address(address, i);
    } else {
      make_address(trim_blanks(parts[i]), whole, i);
    }
    size = numbers_.size;
  }
  numbers_.size = size;
}

void KeyMaker::make_address(std::string_view text, bool whole, size_t record) {
  const auto first = find_address(text);
  if (!first || (first->end < text.size() && text[first->end] == '/')) {
    const std::string_view field = whole ? first_field(text, format_.records.delimiter, format_.is_list) : text;
    if (const auto range = field.find('/') != std::string_view::npos ? parse_network(field) : std::nullopt) {
      return add_range(*range, field, record);
    }
    if (first && format_.is_list) return lacks_key(text, record, "not a valid range");
  }
  if (!first) return lacks_key(text, record, text.empty() && !whole ? nullptr : "no address");

  const bool in_front = text.find_first_not_of("[\"") == first->begin;
  for (auto other = first; whole && !in_front && other; other = find_address(text, other->end)) {
    if (other->address == first->address) continue;
    const FieldSyntax syntax{format_.records.delimiter ? FieldSyntax::Kind::separated : FieldSyntax::Kind::blanks,
                             format_.records.delimiter.value_or(' ')};
    return fail(record, "the line has several addresses and none in front, so say which is meant: " +
                            describe_choices(text, syntax));
  }
  add_address(first->address, record);
}

void KeyMaker::add_address(Address address, size_t record) {
  if (const auto& mask = format_.keys.mask) address.bits &= ~address.host_bits(address.is_v4() ? mask->v4 : mask->v6);
  if (address.is_v4()) {
    numbers_.add(static_cast<uint32_t>(address.bits), record);
  } else {
    wide_numbers_.add(wide_number_of(address), record);
  }
}

void KeyMaker::add_range(Network range, std::string_view text, size_t record) {
  const Mask mask = format_.keys.mask.value_or(Mask{32, 128});
  const bool is_one_key = range.prefix >= (range.first.is_v4() ? mask.v4 : mask.v6);
  if (range.prefix < range.first.width() && !format_.is_list && !format_.records.counted) {
    fail(record, fmt::format("{} is a range, not an address; to match against ranges, use `filter --ip --in LIST`",
                             excerpt(text)));
  } else if (is_one_key) {
    add_address(range.first, record);
  } else {
    texts_.add(put_key(typed_key_room(), range), record);
  }
}

}  // namespace hashcut
