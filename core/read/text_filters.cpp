#include "core/read/text_filters.h"

#include <algorithm>

#include "core/base/bytes.h"
#include "core/parse/json_cutter.h"

namespace hashcut {

ByteSource with_line_feeds_for_crs(ByteSource source) {
  return [source = std::move(source)](char* data, size_t size) {
    size = source(data, size);
    std::replace(data, data + size, '\r', '\n');
    return size;
  };
}

ByteSource cut_into_json_records(ByteSource source, const std::string& name, const std::string& path) {
  constexpr size_t piece_size = 32 * 1024;
  return
      [source = std::move(source), name, cutter = JsonCutter(path), piece = std::string(piece_size + key_padding, '\0'),
       out = std::string(), given = size_t{0}, ended = false](char* data, size_t size) mutable {
        while (given == out.size() && !ended) {
          out.clear();
          given = 0;
          const size_t got = source(piece.data(), piece_size);
          ended = got == 0;
          try {
            ended ? cutter.finish(out) : cutter.cut({piece.data(), got}, out);
          } catch (const Error& error) {
            throw Error(name + ": " + error.what());
          }
        }
        size = out.copy(data, size, given);
        given += size;
        return size;
      };
}

}  // namespace hashcut
