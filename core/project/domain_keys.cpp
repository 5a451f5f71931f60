// The part of KeyMaker that takes the host of each part.
#include "core/keys/domain.h"
#include "core/keys/parts.h"
#include "core/project/key_maker.h"

namespace hashcut {

void KeyMaker::make_domains(std::span<const std::string_view> parts) {
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].empty()) {
      lacks_key(parts[i], i);
    } else if (format_.list) {
      make_listed_domains(parts[i], i);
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
