// The part of KeyMaker that takes the host of each part.
#include "core/keys/domain.h"
#include "core/keys/parts.h"
#include "core/project/key_maker.h"

namespace hashcut {
namespace {

// Most parts are their own key. A step of a fixed size becomes vector code.
bool is_plain_name(std::string_view part) {
  constexpr uint8_t step = 32;
  uint8_t odd = 0;
  for (size_t offset = 0; offset < part.size(); offset += step) {
    const auto block = load<std::array<uint8_t, step>>(part.data() + offset);
    const auto size = static_cast<uint8_t>(std::min<size_t>(part.size() - offset, step));
    for (uint8_t i = 0; i < step; ++i) {
      const auto is_within = [&](uint8_t first, uint8_t last) {
        return static_cast<uint8_t>(block[i] - first) <= last - first ? 1 : 0;
      };
      odd |= (i < size ? 1 : 0) & ~(is_within('a', 'z') | is_within('0', '9') | is_within('-', '.'));
    }
  }
  return odd == 0 && part.size() <= UINT8_MAX && part.front() > '.' && part.back() > '.';
}

}  // namespace

void KeyMaker::make_domains(std::span<const std::string_view> parts) {
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].empty()) {
      lacks_key(parts[i], i);
    } else if (format_.list) {
      make_listed_domains(parts[i], i);
    } else if (is_plain_name(parts[i])) {
      texts_.add(parts[i], i);
    } else if (const std::string_view host = host_in(parts[i]); !host.empty()) {
      texts_.add(fold_case(host), i);
    } else {
      lacks_key(parts[i], i, "no host name");
    }
  }
}

// A record has one key, so the names of one line are joined by blanks.
void KeyMaker::make_listed_domains(std::string_view line, size_t record) {
  ListedHosts hosts(fold_case(line));
  char* const key = scratch_.take(line.size());
  size_t size = 0;
  while (const auto host = hosts.next()) {
    if (host->empty()) return lacks_key(line, record, "not a domain; --list-key picks a column");
    if (size > 0) key[size++] = ' ';
    size += host->copy(key + size, host->size());
  }
  if (size == 0) return lacks_key(gap_part(Gap::unmatched), record);
  texts_.add({key, size}, record);
}

}  // namespace hashcut
