// A filter file is this header, the filter's bytes, and a checksum of both. docs/formats.md gives every byte.
#pragma once

#include <hashcut/base/error.h>
#include <hashcut/keys/key_options.h>
#include <hashcut/sets/filter_shape.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace hashcut {

struct FilterHeader {
  static constexpr unsigned version = 1;
  static constexpr size_t size = 64;
  static constexpr size_t trailer_size = 8;

  // `bytes` are the file's first `size`, or all that it has. Anything but a sound header is an Error that names `path`.
  static FilterHeader decode(std::string_view bytes, std::string_view path);
  std::string encode() const;

  uint64_t file_bytes() const { return size + shape.bytes() + trailer_size; }
  bool operator==(const FilterHeader&) const = default;

  FilterShape shape;
  uint64_t capacity = 0;
  double fpr = 0.01;  // promised at `capacity`
  KeyOptions keys;
};

Error damaged_filter(std::string_view path, std::string_view cause);

}  // namespace hashcut
