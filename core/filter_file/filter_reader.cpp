#include <hashcut/filter_file/filter_reader.h>

#include <fcntl.h>

#include <fmt/format.h>

#include <algorithm>

namespace hashcut {
namespace {

// Each step is summed while it is still in the cache.
constexpr size_t step_size = 256 * 1024;

std::string read_head(const File& file) {
  std::string head(FilterHeader::size, '\0');
  size_t size = 0;
  while (size < head.size()) {
    const size_t got = file.read_some(&head[size], head.size() - size);
    if (got == 0) break;
    size += got;
  }
  return head.substr(0, size);
}

}  // namespace

FilterReader::FilterReader(const std::string& path, const std::string& temp_dir)
    : path_(path), file_(File::open(path, O_RDONLY)), header_(FilterHeader::decode(read_head(file_), path)) {
  if (!S_ISREG(file_.status().st_mode)) copy_to_temporary(temp_dir);
  const auto size = static_cast<uint64_t>(file_.status().st_size);
  if (size < header_.file_bytes()) {
    throw damaged_filter(path, fmt::format("truncated to {} of its {} bytes", size, header_.file_bytes()));
  }
  if (size > header_.file_bytes()) throw damaged_filter(path, "other data follows its end");
  rewind();
}

void FilterReader::copy_to_temporary(const std::string& temp_dir) {
  File copy = File::temporary(temp_dir);
  copy.write(header_.encode());
  std::string piece(step_size, '\0');
  for (uint64_t copied = FilterHeader::size; copied <= header_.file_bytes();) {
    const size_t got = file_.read_some(piece.data(), piece.size());
    if (got == 0) break;
    copy.write({piece.data(), got});
    copied += got;
  }
  file_ = std::move(copy);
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
