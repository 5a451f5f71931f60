#pragma once

#include <optional>

namespace hashcut {

enum class KeyType { text, integer, address };

// Prefix lengths by which addresses are counted as networks.
struct Mask {
  unsigned v4 = 32;
  unsigned v6 = 64;
  bool operator==(const Mask&) const = default;
};

// How the selected part of a record becomes a key. A filter file remembers these.
struct KeyOptions {
  KeyType type = KeyType::text;
  bool fold_case = false;
  bool trim = false;
  std::optional<Mask> mask;  // implies KeyType::address
  bool domain = false;       // with KeyType::text: the host of a name, URL or mail address, in lower case
  bool operator==(const KeyOptions&) const = default;
};

}  // namespace hashcut
