// Reading a plain file in parallel. A range owns the records that start in it, so it looks at the byte before its
// first, and reads past its end to finish its last.
#include "core/read/long_record.h"
#include "core/read/source.h"

namespace hashcut {
namespace {

constexpr size_t usual_overhang = 2048;

}  // namespace

Source::Range Source::claim_range() {
  const uint64_t begin = next_.offset;
  next_.offset = std::min(end_, begin + plan_.chunk);
  return {begin, next_.offset};
}

size_t Source::read_at(char* data, size_t size, uint64_t offset) const {
  size = std::min<uint64_t>(size, input_.size - offset);
  if (file_.read_at(data, size, offset) < size) throw input_.changed();
  return size;
}

void Source::read_range(Range range, char* buffer, Scratch& scratch,
                        const std::function<void(const Chunk&)>& take) const {
  constexpr size_t none = std::string_view::npos;
  const char terminator = format_.terminator;
  // An aligned read is faster, and a cache line holds the byte before the range as well as one byte would.
  const uint64_t from = range.begin - std::min<uint64_t>(range.begin, 64);
  const size_t last_byte = range.end - 1 - from;
  std::string_view text(buffer, read_at(buffer, last_byte + usual_overhang, from));
  if (range.end == end_) input_.verify(file_);

  size_t first = range.begin - from;
  if (range.begin > first_record_) first = text.substr(0, last_byte).find(terminator, first - 1) + 1;
  if (first == none + 1 && range.begin > first_record_) return;
  const auto take_up_to = [&](size_t end) { take({{buffer + first, end - first}, {from + first, 0}, layout_}); };

  size_t last = text.find(terminator, last_byte);
  if (last == none) {
    text = {buffer, text.size() + read_at(buffer + text.size(), plan_.chunk * 3 / 2 - text.size(), from + text.size())};
    last = text.find(terminator, last_byte);
  }
  if (last == none && from + text.size() == input_.size) buffer[last = text.size()] = terminator;
  if (last != none) return take_up_to(last + 1);

  const size_t tail = std::max(first, text.rfind(terminator) + 1);
  take_up_to(tail);
  const Place place{from + tail, 0};
  uint64_t offset = place.offset;
  const LongRecord record =
      read_long_record({}, place, *layout_, format_, plan_, scratch, [&](char* data, size_t size) {
        size = read_at(data, size, offset);
        offset += size;
        return size;
      });
  take({record.text, place, layout_});
}

}  // namespace hashcut
