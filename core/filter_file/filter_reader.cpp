#include "core/filter_file/filter_reader.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "core/io/byte_stream.h"

namespace hashcut {
namespace {

// Each step is summed while it is still in the cache.
constexpr size_t step_size = 256 * 1024;

// Enough for zstd's default window, and little enough for the least budget.
constexpr uint64_t decoder_memory = 2600 * 1024;

// Fewer than `size` bytes only at the end.
std::string read_up_to(ByteStream& stream, size_t size) {
  std::string bytes(size, '\0');
  size_t filled = 0;
  while (const size_t got = stream.read(bytes.data() + filled, size - filled)) filled += got;
  bytes.resize(filled);
  return bytes;
}

}  // namespace

FilterReader::FilterReader(const std::string& path, const std::string& temp_dir)
    : path_(path), file_(File::open(path, O_RDONLY)) {
  try {
    if (File copy = read_header(temp_dir); copy.is_open()) file_ = std::move(copy);
  } catch (const NeedsMemory& error) {
    throw Error(fmt::format("{}, which is too much for a filter; decompress it first", error.what()));
  }
  const auto size = static_cast<uint64_t>(file_.status().st_size);
  if (size < header_.file_bytes()) {
    throw damaged_filter(path, fmt::format("truncated to {} of its {} bytes", size, header_.file_bytes()));
  }
  if (size > header_.file_bytes()) throw damaged_filter(path, "other data follows its end");
  rewind();
}

File FilterReader::read_header(const std::string& temp_dir) {
  ByteStream stream(file_, {.content = ByteStream::Content::bytes, .codec_memory = decoder_memory, .temp = {temp_dir}});
  const bool is_empty = !stream.next();
  std::string piece = is_empty ? "" : read_up_to(stream, FilterHeader::size);
  header_ = FilterHeader::decode(piece, path_);
  if (stream.is_plain() && S_ISREG(file_.status().st_mode)) return {};

  File copy = File::temporary(temp_dir);
  for (uint64_t copied = 0; !piece.empty() && copied <= header_.file_bytes(); piece = read_up_to(stream, step_size)) {
    copy.write(piece);
    copied += piece.size();
  }
  return copy;
}

size_t FilterReader::read(std::span<char> piece) {
  const uint64_t body_size = header_.shape.bytes();
  piece = piece.first(std::min<uint64_t>(piece.size(), body_size - position_));
  for (size_t done = 0; done < piece.size(); done += step_size) {
    const auto step = piece.subspan(done, std::min(step_size, piece.size() - done));
    read_exactly(step, FilterHeader::size + position_);
    checksum_.add({step.data(), step.size()});
    position_ += step.size();
  }
  if (position_ == body_size) {
    std::string stored(FilterHeader::trailer_size, '\0');
    read_exactly(stored, FilterHeader::size + body_size);
    if (stored != checksum_.bytes()) throw damaged_filter(path_, "wrong checksum");
  }
  return piece.size();
}

void FilterReader::read_exactly(std::span<char> bytes, uint64_t offset) const {
  if (file_.read_at(bytes.data(), bytes.size(), offset) != bytes.size()) {
    throw damaged_filter(path_, "truncated while it was read");
  }
}

void FilterReader::rewind() {
  position_ = 0;
  checksum_ = Checksum(header_.encode());
}

}  // namespace hashcut
