#pragma once

#include <functional>

#include "core/parse/chunk.h"
#include "core/parse/record_format.h"
#include "core/parse/scratch.h"

namespace hashcut {

struct LongRecord {
  std::string_view text;    // with its terminator
  std::string_view beyond;  // what was read after it: at most a chunk
  uint64_t stored_size;     // in the file, with the NULs that were dropped
};

// Reads a record that outgrew its chunk into the workspace. `start` is what has been read of it, at most a chunk,
// and `fill` reads on: less than it is asked for only at the end of the file.
LongRecord read_long_record(std::string_view start, const Place& place, const Layout& layout,
                            const RecordFormat& format, const Plan& plan, Scratch& scratch,
                            const std::function<size_t(char*, size_t)>& fill);

}  // namespace hashcut
