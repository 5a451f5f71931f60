// Host names in text. What these give lies in the text, and has its case.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <string_view>

#include "core/base/bytes.h"

namespace hashcut {

// The host of a name, a URL or a mail address, without dots around it; empty if there is none.
std::string_view host_in(std::string_view text);

// What follows the first label of a name in padded memory; empty if there is only one.
inline std::string_view parent_domain(std::string_view name) {
  constexpr uint64_t ones = UINT64_MAX / 255;
  for (size_t offset = 0; offset < name.size(); offset += 8) {
    const uint64_t word = load<uint64_t>(name.data() + offset) ^ ones * '.';
    const uint64_t dots = (word - ones) & ~word & ones << 7;
    if (dots != 0) return name.substr(std::min(offset + std::countr_zero(dots) / 8 + 1, name.size()));
  }
  return name.substr(name.size());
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
