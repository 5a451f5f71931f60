// How a file is packed, as its first bytes or its name tell.
#pragma once

#include <string>
#include <string_view>

namespace hashcut {

struct Packing {
  enum class Kind { none, gzip, zstd, xz, lzma, bzip2, lz4, tar, zip, foreign };

  bool is_archive() const { return kind == Kind::tar || kind == Kind::zip; }

  Kind kind = Kind::none;
  std::string_view name;  // of a foreign one with its article, as in "a Parquet file"
};

// No signature is longer.
inline constexpr size_t longest_signature = 512;

// Whether more bytes could change the verdict on `head`. A live pipe of text is never kept waiting for them.
bool may_start_signature(std::string_view head);
Packing packing_by_content(std::string_view head);

// Takes the ending that says so off `name`. `.tgz` counts as `.tar.gz`.
Packing take_packing_from(std::string& name);

}  // namespace hashcut
