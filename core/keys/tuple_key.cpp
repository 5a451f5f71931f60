#include "core/keys/tuple_key.h"

#include "core/base/bytes.h"

namespace hashcut {

char* put_leading_part(char* to, Bytes part, KeyType type) {
  if (type != KeyType::text) return to + part.copy(to, part.size());
  for (const char byte : part) {
    const bool escaped = static_cast<uint8_t>(byte) <= 1;
    if (escaped) *to++ = 1;
    *to++ = static_cast<char>(byte + escaped);
  }
  *to = 0;
  return to + 1;
}

Bytes take_leading_part(Bytes& key, KeyType type, char* room) {
  const bool text = type == KeyType::text;
  const Bytes part = key.substr(0, text ? key.find('\0') : type == KeyType::integer ? 9 : key[0] == 4 ? 5 : 17);
  key.remove_prefix(part.size() + text);
  if (!text || part.find('\1') == Bytes::npos) return part;
  char* to = room;
  for (size_t i = 0; i < part.size(); ++i) *to++ = part[i] == 1 ? static_cast<char>(part[++i] - 1) : part[i];
  return between(room, to);
}

}  // namespace hashcut
