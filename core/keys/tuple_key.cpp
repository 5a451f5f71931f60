#include "core/keys/tuple_key.h"

#include "core/base/bytes.h"
#include "core/keys/print.h"
#include "core/keys/time_text.h"

namespace hashcut {
namespace {

constexpr unsigned offset_bits = 24;
constexpr int64_t start_bias = int64_t{1} << 39;
constexpr int offset_bias = 1 << (offset_bits - 1);

size_t size_of_part(Bytes key, KeyType type) {
  return type == KeyType::text ? key.find('\0') + 1 : type == KeyType::integer ? 9 : key[0] == 4 ? 5 : 17;
}

}  // namespace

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
  const Bytes part = key.substr(0, size_of_part(key, type) - text);
  key.remove_prefix(part.size() + text);
  if (!text || !part.contains('\1')) return part;
  char* to = room;
  for (size_t i = 0; i < part.size(); ++i) *to++ = part[i] == 1 ? static_cast<char>(part[++i] - 1) : part[i];
  return between(room, to);
}

char* put_interval(char* to, int64_t start, int offset) {
  return put_big_endian(to, static_cast<uint64_t>(start + start_bias) << offset_bits | (offset + offset_bias),
                        interval_size);
}

size_t KeyShape::leading_size(Bytes key) const {
  size_t size = 0;
  for (size_t i = 0; i < leading; ++i) {
    size += kinds[i] == Kind::interval ? interval_size : size_of_part(key.substr(size), KeyType::text);
  }
  return size;
}

void KeyShape::print(Bytes key, std::string& text) const {
  text.clear();
  for (const Kind kind : kinds) {
    if (kind != kinds.front()) text += '\t';
    if (kind == Kind::interval) {
      const uint64_t bits = load_big_endian(key.data());
      text += print_time(static_cast<int64_t>(bits >> offset_bits) - start_bias,
                         static_cast<int>(bits & low_bits(offset_bits)) - offset_bias);
      key.remove_prefix(interval_size);
    } else if (kind == Kind::group) {
      std::string room(key.find('\0'), '\0');
      text += take_leading_part(key, KeyType::text, room.data());
    } else if (kind == Kind::typed) {
      char printed[longest_printed_key + key_padding];
      text.append(printed, print_key(printed, take_leading_part(key, keys.type, nullptr), keys));
    } else {
      text += key;
    }
  }
}

}  // namespace hashcut
