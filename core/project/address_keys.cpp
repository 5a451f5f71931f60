// The part of KeyMaker that decides which address of a record is its key.
#include <fmt/format.h>

#include <charconv>

#include "core/base/text.h"
#include "core/keys/parts.h"
#include "core/keys/print.h"
#include "core/parse/log_format.h"
#include "core/project/key_maker.h"

namespace hashcut {
namespace {

constexpr size_t most_choices = 4;

std::string printed(Address address) {
  char text[longest_printed_key + key_padding];
  return {text, print_address(text, address)};
}

// The name in front of an address, as in `"client":"`, `client: ` or `client=`. Where there is one, the number of the
// field is likely to differ from line to line.
std::string_view label_before(std::string_view text, std::string_view& mark) {
  const auto is_in_name = [](char byte) { return is_letter(byte) || byte == '_' || byte == '-'; };
  for (const std::string_view known : {"\":\"", "\": \"", ": ", "="}) {
    if (!text.ends_with(known)) continue;
    mark = known;
    text.remove_suffix(known.size());
    return text.substr(std::find_if_not(text.rbegin(), text.rend(), is_in_name).base() - text.begin());
  }
  return {};
}

// "-e 'client: ([^ ,]+)' picks 192.0.2.1"
std::string describe_labelled(std::string_view line) {
  std::string choices;
  size_t count = 0;
  for (auto found = find_address(line); found && count < most_choices; found = find_address(line, found->end)) {
    std::string_view mark;
    const std::string_view label = label_before(line.substr(0, found->begin), mark);
    if (label.empty() || label.size() > 64) continue;
    const std::string option = mark.starts_with('"') ? fmt::format("-j with the path of {}", excerpt(label))
                                                     : fmt::format("-e '{}{}([^ ,]+)'", label, mark);
    choices += fmt::format("{}{} picks {}", count++ > 0 ? ", " : "", option, printed(found->address));
  }
  return choices.empty() ? choices : choices + "; `hashcut parts FILE` shows more";
}

// "-f 6 picks 192.0.2.1, -f 9 picks 198.51.100.7"
std::string describe_choices(std::string_view line, FieldSyntax syntax) {
  std::string choices = describe_labelled(line);
  if (!choices.empty()) return choices;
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

std::string_view first_field(std::string_view line, std::optional<char> delimiter) {
  size_t size = 0;
  while (size < line.size() && !is_blank(line[size]) && line[size] != delimiter) ++size;
  return line.substr(0, size);
}

// Squid writes HIER_DIRECT/192.0.2.1, and tcpdump 192.0.2.1.443. In a whole line those could be version numbers.
std::string_view without_name(std::string_view part) {
  const size_t slash = part.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
  return slash != 0 && slash < part.size() && part[slash] == '/' ? part.substr(slash + 1) : part;
}

std::optional<Network> bare_address_in(std::string_view part) {
  if (const auto network = parse_network(part)) return network;
  part.remove_suffix(part.ends_with(':'));
  const size_t mark = part.find_last_not_of("0123456789");
  uint16_t port = 0;
  const bool has_port = mark < part.size() && (part[mark] == '.' || part[mark] == ':') &&
                        std::from_chars(part.data() + mark + 1, part.data() + part.size(), port).ec == std::errc();
  return has_port ? parse_network(part.substr(0, mark)) : std::nullopt;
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
  // In a list, what follows an address may be the end of its range.
  const auto is_whole_address = [is_list = format_.list.has_value()](std::string_view text, size_t length) {
    return address_ends_at(text, length) && (!is_list || length == text.size());
  };
  size_t size = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (is_whole_address(parts[i], lengths[i])) [[likely]] {
      numbers_.keys[size] = quads[i] & network;
      numbers_.records[size++] = static_cast<uint16_t>(i);
      continue;
    }
    numbers_.size = size;
    Address address;
    if (is_whole_address(parts[i], parse_leading_groups(parts[i], address))) {
      add_address(address, i);
    } else if (format_.list) {
      make_list_entry(parts[i], i);
    } else {
      make_address(trim_blanks(without_colours(parts[i])), whole, i);
    }
    size = numbers_.size;
  }
  numbers_.size = size;
}

// A terminal's escape sequence runs from ESC [ or ESC ( to a letter.
std::string_view KeyMaker::without_colours(std::string_view text) {
  if (!text.contains('\x1b')) return text;
  char* const plain = scratch_.take(text.size());
  size_t size = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\x1b[") || text.substr(at).starts_with("\x1b(")) {
      at = std::min(text.find_first_not_of("0123456789;:?", at + 2), text.size());
    } else {
      plain[size++] = text[at];
    }
  }
  return {plain, size};
}

void KeyMaker::make_address(std::string_view text, bool whole, size_t record) {
  if (whole && layout_->client) {
    const std::string_view client = layout_->client->part_of(text);
    if (is_there(client)) return make_address(client, false, record);
    if (is_gap(client, Gap::absent)) return lacks_key(client, record, "no client");
  }
  if (!whole) text = without_name(text);
  const auto first = find_address(text);
  if (!first || (first->end < text.size() && text[first->end] == '/')) {
    const std::string_view field = whole ? first_field(text, format_.records.delimiter) : text;
    const auto range = !whole ? bare_address_in(field) : field.contains('/') ? parse_network(field) : std::nullopt;
    if (range && field != "::") return add_range(*range, field, record);
  }
  if (!first) return lacks_key(text, record, text.empty() && !whole ? nullptr : "no address");
  const bool in_front = text.find_first_not_of("[\"") == first->begin;
  for (auto other = first; whole && !in_front && other; other = find_address(text, other->end)) {
    if (other->address != first->address) return is_unclear(text, record);
  }
  add_address(first->address, record);
}

void KeyMaker::is_unclear(std::string_view line, size_t record) {
  if (outcome_.unclear.empty()) {
    outcome_.choices = "the line has several addresses and none in front, so say which is meant: " +
                       describe_choices(line, format_.given_syntax());
    if (format_.records.invalid == Invalid::fail) fail(record, outcome_.choices);
  }
  outcome_.unclear.push_back(static_cast<uint16_t>(record));
  skip(record, "several addresses, and none in front");
}

void KeyMaker::make_list_entry(std::string_view text, size_t record) {
  using Kind = ListEntry::Kind;
  if (text.empty()) return lacks_key(text, record);
  ListEntry entry = parse_list_entry(text);
  if (entry.kind == Kind::comment) return lacks_key(gap_part(Gap::unmatched), record);
  if (entry.kind == Kind::invalid) return lacks_key(text, record, "neither an address nor a range");
  if (entry.kind == Kind::range && masked(entry.first) == masked(entry.last)) return add_address(entry.first, record);
  if (entry.kind == Kind::several) {
    is_invalid(record, "several addresses",
               "the line has several addresses that make no range; pick one with --list-key");
  }
  entry.first = masked(entry.first);
  entry.record = record;
  ranges_.push_back(entry);
}

Address KeyMaker::masked(Address address) const {
  if (const auto& mask = format_.keys.mask) address.bits &= ~address.host_bits(address.is_v4() ? mask->v4 : mask->v6);
  return address;
}

void KeyMaker::add_address(Address address, size_t record) {
  address = masked(address);
  if (address.is_v4()) {
    numbers_.add(static_cast<uint32_t>(address.bits), record);
  } else {
    wide_numbers_.add(wide_number_of(address), record);
  }
}

void KeyMaker::add_range(Network range, std::string_view text, size_t record) {
  const Mask mask = format_.keys.mask.value_or(Mask{32, 128});
  const bool is_one_key = range.prefix >= (range.first.is_v4() ? mask.v4 : mask.v6);
  if (range.prefix < range.first.width() && !format_.records.counted) {
    fail(record, fmt::format("{} is a range, not an address; to match against ranges, use `filter --ip --in LIST`",
                             excerpt(text)));
  } else if (is_one_key) {
    add_address(range.first, record);
  } else {
    texts_.add(put_key(typed_key_room(), range), record);
  }
}

}  // namespace hashcut
