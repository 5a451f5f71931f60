// Links that bring a text into a form whose records end in one byte.
#pragma once

#include "core/io/codecs.h"

namespace hashcut {

ByteSource with_line_feeds_for_crs(ByteSource source);

// See JsonCutter. `name` is the file's.
ByteSource cut_into_json_records(ByteSource source, const std::string& name, const std::string& path);

}  // namespace hashcut
