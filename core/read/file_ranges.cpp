#include "core/read/file_ranges.h"

#include <fcntl.h>

#include <array>

#include "core/base/rows.h"
#include "core/keys/parts.h"
#include "core/read/long_record.h"

namespace hashcut {
namespace {

constexpr size_t none = std::string_view::npos;
constexpr size_t usual_overhang = 2048;

}  // namespace

FileRanges::FileRanges(const InputFile& input, File file, uint64_t first_record, std::shared_ptr<const Layout> layout,
                       const RecordFormat& format, const Plan& plan)
    : input_(input),
      file_(std::move(file)),
      layout_(std::move(layout)),
      format_(format),
      plan_(plan),
      first_record_(first_record),
      checked_end_(first_record) {
  const Slice slice = format.records.slice.value_or(Slice{});
  const auto after = [&](unsigned shares) {
    return first_record + static_cast<uint64_t>(Uint128{input.size - first_record} * shares / slice.count);
  };
  next_ = after(slice.index - 1);
  end_ = after(slice.index);
  // The kernel then reads further ahead.
  posix_fadvise(file_.descriptor(), 0, 0, POSIX_FADV_SEQUENTIAL);
}

FileRange FileRanges::claim() {
  const uint64_t begin = next_;
  next_ = std::min(end_, begin + plan_.chunk);
  return {begin, next_};
}

size_t FileRanges::read_at(char* data, size_t size, uint64_t offset) const {
  size = std::min<uint64_t>(size, input_.size - offset);
  if (file_.read_at(data, size, offset) < size) throw input_.changed();
  return size;
}

void FileRanges::load(FileRange& range, char* buffer) const {
  // An aligned read is faster, and a cache line holds the byte before the range as well as one byte would.
  const uint64_t from = range.begin - std::min<uint64_t>(range.begin, 64);
  range.buffer = buffer;
  range.buffer_offset = from;
  range.loaded = read_at(buffer, range.end - from + usual_overhang, from);
  if (range.end == end_) input_.verify(file_);
  if (range.begin == first_record_) return cut(range, first_record_);
  const size_t before = std::string_view(buffer, range.end - from).find(layout_->terminator, range.begin - from - 1);
  cut(range, before == none ? range.end : from + before + 1);
}

// The size of the records up to the one that holds `last_byte`; or if that is not all there, of those before it.
size_t FileRanges::records_reaching(std::string_view text, size_t last_byte) const {
  if (!layout_->has_quotes()) {
    const size_t last = text.find(layout_->terminator, last_byte);
    return (last != none ? last : text.rfind(layout_->terminator)) + 1;
  }
  RecordEnds walk = layout_->record_ends();
  uint32_t ends[batch_capacity];
  size_t size = 0;
  while (const size_t count = size > last_byte ? 0 : walk.next(text, ends)) {
    size = *std::lower_bound(ends, ends + count - 1, last_byte) + 1;
  }
  return size;
}

void FileRanges::cut(FileRange& range, uint64_t first_record) const {
  range.chunk = {{}, {first_record}, layout_};
  range.has_long_record = false;
  if (first_record >= range.end) return;
  const size_t first = first_record - range.buffer_offset, last_byte = range.end - 1 - first_record;
  size_t size = records_reaching({range.buffer + first, range.loaded - first}, last_byte);
  if (size <= last_byte) {
    char* const end = range.buffer + range.loaded;
    range.loaded += read_at(end, plan_.chunk * 3 / 2 - range.loaded, range.buffer_offset + range.loaded);
    const bool ends_file = range.buffer_offset + range.loaded == input_.size;
    if (ends_file) range.buffer[range.loaded] = layout_->terminator;
    size = records_reaching({range.buffer + first, range.loaded + ends_file - first}, last_byte);
  }
  range.chunk.text = {range.buffer + first, size};
  range.has_long_record = size <= last_byte;
}

void FileRanges::check_start(FileRange& range) {
  if (!layout_->has_quotes()) return;
  if (range.chunk.start.offset != checked_end_) cut(range, checked_end_);
  checked_end_ += range.chunk.text.size();
  if (range.has_long_record) checked_end_ = end_of_long_record(checked_end_);
}

// Past the limit it gives up, as reading the record will fail.
uint64_t FileRanges::end_of_long_record(uint64_t start) const {
  constexpr size_t step = 16 * 1024;
  std::array<char, step + key_padding> piece{};
  uint32_t ends[batch_capacity];
  RecordEnds walk = layout_->record_ends();
  for (uint64_t at = start; at < input_.size && at - start <= plan_.record_limit + step; at += step) {
    walk.offset = 0;
    if (walk.next({piece.data(), read_at(piece.data(), step, at)}, ends) > 0) return at + ends[0] + 1;
  }
  return input_.size;
}

Chunk FileRanges::long_record(const FileRange& range, Scratch& scratch) const {
  const Place place{range.chunk.start.offset + range.chunk.text.size()};
  const auto fill = [&, offset = place.offset](char* data, size_t size) mutable {
    size = read_at(data, size, offset);
    offset += size;
    return size;
  };
  return {read_long_record({}, place, *layout_, format_, plan_, scratch, fill).text, place, layout_};
}

}  // namespace hashcut
