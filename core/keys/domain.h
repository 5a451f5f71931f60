// Host names in text. What these give lies in the text, and has its case.
#pragma once

#include <optional>
#include <string_view>

namespace hashcut {

// The host of a name, a URL or a mail address, without dots around it; empty if there is none.
std::string_view host_in(std::string_view text);

// What follows the first label; empty if there is only one.
inline std::string_view parent_domain(std::string_view name) {
  const size_t dot = name.find('.');
  return name.substr(dot == std::string_view::npos ? name.size() : dot + 1);
}

// The hosts in a line of a list: one, or those behind the address in a line of a hosts file.
class ListedHosts {
 public:
  explicit ListedHosts(std::string_view line);

  // Nothing at the end, which for a comment comes at once. An empty host is text that is none.
  std::optional<std::string_view> next();

 private:
  std::string_view rest_;
  bool has_address_ = false;
};

}  // namespace hashcut
