#include "core/keys/list_entry.h"

#include <algorithm>
#include <bit>
#include <string>

#include "core/keys/parts.h"

namespace hashcut {
namespace {

using Kind = ListEntry::Kind;
constexpr size_t none = std::string_view::npos;
constexpr size_t longest_address = 64;

bool is_netmask(Address address) {
  const auto mask = static_cast<uint32_t>(address.bits);
  return address.is_v4() && mask != 0 && std::countl_one(mask) + std::countr_zero(mask) == 32;
}

ListEntry ascending(Kind kind, Address first, Address last, Kind otherwise) {
  return {first.is_v4() == last.is_v4() && first.bits <= last.bits ? kind : otherwise, first, last};
}

// Four dotted groups, of which some may be wrong or wild, as in 192.0.2.* or 192.0.2.300.
bool has_damaged_quad(std::string_view text) {
  size_t dots = 0;
  for (size_t at = 1; at < text.size() && dots < 3; ++at) {
    const auto fits = [](char byte) { return is_digit(byte) || byte == '*' || byte == 'x'; };
    dots = text[at] == '.' && fits(text[at - 1]) ? dots + 1 : fits(text[at]) ? dots : 0;
  }
  return dots == 3;
}

std::optional<ListEntry> dashed_range(std::string_view line) {
  for (size_t dash = line.find('-'); dash != none; dash = line.find('-', dash + 1)) {
    const std::string_view after = trim_blanks(line.substr(dash + 1, 4 * longest_address));
    const auto last = find_address(after);
    if (!last || last->begin != 0) continue;
    std::string_view before = trim_blanks(line.substr(0, dash));
    before.remove_prefix(before.size() - std::min(before.size(), longest_address));
    for (auto first = find_address(before); first; first = find_address(before, first->end)) {
      if (first->end < before.size()) continue;
      const bool has_more = find_address(after, last->end).has_value();
      return has_more ? ListEntry{Kind::several} : ascending(Kind::range, first->address, last->address, Kind::invalid);
    }
  }
  return std::nullopt;
}

// `rest` follows the slash.
ListEntry with_prefix(std::string_view address_text, Address address, std::string_view rest) {
  if (const auto mask = find_address(rest); mask && mask->begin == 0) {
    return address.is_v4() && is_netmask(mask->address) ? masked_range(address, mask->address) : ListEntry{};
  }
  const std::string_view digits = rest.substr(0, rest.find_first_of(" \t,;|\"')]}"));
  const auto network = parse_network(std::string(address_text).append("/").append(digits));
  if (!network) return {};
  if (find_address(rest, digits.size())) return {Kind::several};
  return {Kind::range, network->first, {network->first.bits | network->first.host_bits(network->prefix)}};
}

ListEntry with_second(Address first, std::string_view gap, Address second) {
  const bool is_masked = first.is_v4() && is_netmask(second);
  if (is_masked && (trim_blanks(gap) == "mask" || trim_blanks(gap) == "netmask")) return masked_range(first, second);
  if (gap.find_first_not_of(" \t,;|\"'") != none || std::ranges::count(gap, ',') > 1) return {Kind::several};
  if (is_masked)
    return first.bits <= second.bits ? ListEntry{Kind::maybe_mask, first, second} : masked_range(first, second);
  return ascending(Kind::columns, first, second, Kind::several);
}

}  // namespace

bool is_list_comment(std::string_view line) {
  line = trim_blanks(line);
  return line.starts_with('#') || line.starts_with(';') || line.starts_with("//");
}

bool resembles_address(std::string_view line) {
  for (size_t at = 1; at + 1 < line.size(); ++at) {
    if (line[at] == '.' && is_digit(line[at - 1]) && (is_digit(line[at + 1]) || line[at + 1] == '*')) return true;
  }
  return find_address(line) || line.contains("::") || line.find_first_not_of("0123456789, \t\"") == none;
}

ListEntry parse_list_entry(std::string_view line) {
  if (is_list_comment(line) || trim_blanks(line).empty()) return {Kind::comment};
  if (trim_blanks(line).starts_with("::/")) {
    return with_prefix("::", {}, trim_blanks(line).substr(3));
  }
  if (const auto range = dashed_range(line.substr(0, line.find(" #")))) return *range;
  const auto first = find_address(line);
  if (!first) return {};
  std::string_view rest = line.substr(first->end);
  rest = rest.substr(0, std::min({rest.find('#'), rest.find(" ;"), rest.find(" //")}));
  std::string_view next = trim_blanks(rest);
  next.remove_prefix(next.starts_with("\\/") || next.starts_with("]/"));  // as JSON and URLs have it
  if (next.size() > 1 && next[0] == '\\' && is_digit(next[1])) return {};
  if (next.starts_with('/')) {
    return with_prefix(line.substr(first->begin, first->end - first->begin), first->address,
                       trim_blanks(next.substr(1)));
  }
  if (const auto second = find_address(rest)) {
    const bool is_array = line.find('[') < first->begin;
    if (is_array || find_address(rest, second->end) || rest.substr(second->end).starts_with('/'))
      return {Kind::several};
    return with_second(first->address, rest.substr(0, second->begin), second->address);
  }
  // The end of a range that is cut short or mistyped.
  const bool ends_badly =
      next.size() > 1 && next.starts_with('-') && next.find_first_not_of("0123456789. \t", 1) == none;
  if (ends_badly || has_damaged_quad(rest) || has_damaged_quad(line.substr(0, first->begin))) return {};
  return {Kind::range, first->address, first->address};
}

}  // namespace hashcut
