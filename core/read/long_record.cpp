#include "core/read/long_record.h"

#include <cstring>

#include "core/base/rows.h"

namespace hashcut {

LongRecord read_long_record(std::string_view start, Place place, const Layout& layout, const RecordFormat& format,
                            const Plan& plan, Scratch& scratch, const std::function<size_t(char*, size_t)>& fill) {
  char* const text = scratch.long_record();
  size_t size = start.copy(text, start.size());
  uint64_t dropped = 0;
  for (;;) {
    size += fill(text + size, plan.chunk - size);
    if (format.records.raw || size == 0 || text[0] != '\0') break;
    const size_t nuls = std::min(std::string_view(text, size).find_first_not_of('\0'), size);
    std::memmove(text, text + nuls, size -= nuls);
    dropped += nuls;
  }

  RecordEnds walk = layout.record_ends(format.terminator);
  uint32_t ends[batch_capacity];
  const auto too_long = [&] {
    const char* what = walk.quotes.inside != 0 ? "a quote in this record never closes, or the record" : "the record";
    return TooLong{place.offset, place.line, what, &Plan::record_limit, 0};
  };
  // The walk goes on where it stopped, which it can because it was given whole blocks until the last time.
  for (size_t read = size; walk.next({text, size}, ends) == 0; size += read = fill(text + size, plan.chunk)) {
    if (size > plan.record_limit + 1) throw too_long();
    if (read == plan.chunk) continue;
    if (walk.quotes.inside != 0) throw unclosed_quote(place);
    text[size] = format.terminator;
    ends[0] = static_cast<uint32_t>(size);
    break;
  }
  const size_t end = ends[0];
  if (end > plan.record_limit + (end > 0 && text[end - 1] == '\r' && !format.records.raw)) throw too_long();
  const size_t stored = std::min(end + 1, size);
  return {{text, end + 1}, {text + stored, size - stored}, dropped + stored};
}

}  // namespace hashcut
