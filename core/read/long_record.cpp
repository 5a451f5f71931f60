#include "core/read/long_record.h"

#include <cstring>

#include "core/base/rows.h"

namespace hashcut {

LongRecord read_long_record(std::string_view start, const Place& place, const Layout& layout,
                            const RecordFormat& format, const Plan& plan, Scratch& scratch,
                            const std::function<size_t(char*, size_t)>& fill) {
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

  RecordEnds walk = layout.record_ends();
  walk.may_grow = true;
  uint32_t ends[batch_capacity];
  const auto too_long = [&] {
    const char* what = walk.is_in_quotes() ? "a quote in this record never closes, or the record" : "the record";
    return TooLong{what, &Plan::record_limit, 0, 0, place};
  };
  // Small steps leave little beyond the record, although the walk of a tab-separated file looks ahead.
  constexpr size_t step = 32 * 1024;
  for (bool ended = size < plan.chunk; walk.next({text, size}, ends) == 0;) {
    if (size > plan.record_limit + 1 + (walk.open_quote ? RecordEnds::doubt_limit : 0)) throw too_long();
    if (!ended) {
      const size_t read = fill(text + size, step);
      size += read;
      ended = read < step;
    } else if (!std::exchange(walk.may_grow, false)) {
      if (walk.is_in_quotes()) throw unclosed_quote(place);
      text[size] = layout.terminator;
      ends[0] = static_cast<uint32_t>(size);
      break;
    }
  }
  const size_t end = ends[0];
  if (end > plan.record_limit + (end > 0 && text[end - 1] == '\r' && !format.records.raw)) throw too_long();
  const size_t stored = std::min(end + 1, size);
  return {{text, end + 1}, {text + stored, size - stored}, dropped + stored};
}

}  // namespace hashcut
