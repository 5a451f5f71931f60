#include "core/keys/domain.h"

#include <algorithm>
#include <array>

#include "core/keys/address.h"
#include "core/keys/list_entry.h"
#include "core/keys/parts.h"

namespace hashcut {
namespace {

constexpr size_t none = std::string_view::npos;
constexpr size_t longest_host = 1024;  // DNS allows 253 characters, and one may take four bytes

// Wider than DNS allows, so that no odd name slips past a blocklist.
constexpr auto may_be_in_host = [] {
  std::array<bool, 256> allowed{};
  std::fill(allowed.begin() + '!', allowed.end(), true);
  for (const uint8_t byte : std::string_view("\"#'(),/:;<=>?@[\\]^{|}\x7f")) allowed[byte] = false;
  return allowed;
}();

size_t size_of_name(std::string_view text) {
  size_t size = 0;
  while (size < text.size() && may_be_in_host[static_cast<uint8_t>(text[size])]) ++size;
  return size;
}

std::string_view tidied(std::string_view name) {
  while (name.starts_with('.')) name.remove_prefix(1);
  while (name.ends_with('.')) name.remove_suffix(1);
  return name.size() > longest_host || name == "-" ? std::string_view() : name;
}

// "a.example", or Ann Lee <ann@a.example>
std::string_view unwrapped(std::string_view text) {
  if (text.size() > 1 && (text.front() == '"' || text.front() == '\'') && text.back() == text.front()) {
    text = text.substr(1, text.size() - 2);
  }
  const size_t opener = text.ends_with('>') ? text.rfind('<') : none;
  const bool is_in_url = opener != none && text.find('/') < opener;
  return opener == none || is_in_url ? text : text.substr(opener + 1, text.size() - opener - 2);
}

// The host and the port. Browsers take a backslash for a slash.
std::string_view authority_of(std::string_view url) {
  const size_t scheme = size_of_name(url);
  if (url.substr(scheme).starts_with("://")) url.remove_prefix(scheme + 1);
  if (url.starts_with("//")) url.remove_prefix(2);
  size_t begin = 0, end = 0;
  for (; end < url.size() && url[end] != '/' && url[end] != '?' && url[end] != '#' && url[end] != '\\'; ++end) {
    if (is_blank(url[end])) return {};
    if (url[end] == '@') begin = end + 1;
  }
  return url.substr(begin, end - begin);
}

bool is_port(std::string_view text) {
  return text.empty() || (text.front() == ':' && std::ranges::all_of(text.substr(1), is_digit));
}

std::string_view take_word(std::string_view& rest) {
  const std::string_view word = rest.substr(0, std::ranges::find_if(rest, is_blank) - rest.begin());
  rest = trim_blanks(rest.substr(word.size()));
  return word;
}

}  // namespace

std::string_view host_in(std::string_view text) {
  if (size_of_name(text) == text.size()) return tidied(text);
  const std::string_view authority = authority_of(unwrapped(trim_blanks(text)));
  const size_t size = size_of_name(authority);
  if (is_port(authority.substr(size))) return tidied(authority.substr(0, size));
  const std::string_view address =
      authority.starts_with('[') ? authority.substr(1, authority.find(']') - 1) : authority;
  return parse_network(address) ? address : std::string_view();
}

ListedHosts::ListedHosts(std::string_view line) : rest_(trim_blanks(line)) {
  if (rest_.starts_with('!') || is_list_comment(rest_)) rest_ = {};
  std::string_view names = rest_;
  const std::string_view first = take_word(names);
  has_address_ = !names.empty() && !names.starts_with('#') && parse_network(first.substr(0, first.find('%')));
  if (has_address_) rest_ = names;
}

std::optional<std::string_view> ListedHosts::next() {
  if (rest_.empty() || rest_.starts_with('#')) return std::nullopt;
  std::string_view word = take_word(rest_);
  if (word.contains('#')) rest_ = {};
  if (!has_address_ && !rest_.empty() && !rest_.starts_with('#')) return std::string_view();
  if (word.starts_with("*.")) word.remove_prefix(2);
  return host_in(word);
}

}  // namespace hashcut
