#include "core/emit/part_files.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <utility>

#include "core/base/text.h"
#include "core/io/atomic_file.h"
#include "core/io/file.h"
#include "core/io/system.h"

namespace hashcut {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t largest_buffer = 256 * 1024;

}  // namespace

PartFiles::PartFiles(const std::string& directory, unsigned parts, uint64_t memory)
    : buffer_size_(std::min(largest_buffer, std::max<uint64_t>(memory / parts, sizeof(uint32_t)) - sizeof(uint32_t))),
      buffers_(buffer_size_ * parts),
      sizes_(parts) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(directory, error), error);
  if (!target.has_filename()) target = target.parent_path();
  const fs::file_status old = fs::status(target, error);
  if (fs::exists(old) && !(fs::is_directory(old) && fs::is_empty(target, error))) {
    throw Error(
        fmt::format("{} exists and is not an empty directory; remove it or choose another", printable(directory)));
  }
  if (fs::exists(old)) check_replaceable(target, directory);
  directory_ = target;
  const std::string staging = target.parent_path() / fmt::format(".hashcut-parts-{:08x}", std::random_device()());
  const auto mode = static_cast<mode_t>(fs::exists(old) ? old.permissions() | fs::perms::owner_all : fs::perms::all);
  if (target.empty() || system_calls().mkdir(staging.c_str(), mode) != 0)
    throw file_error("create", printable(directory));
  staging_ = staging;
}

PartFiles::~PartFiles() {
  std::error_code ignored;
  if (!staging_.empty()) fs::remove_all(staging_, ignored);
}

std::string PartFiles::path_of(unsigned part) const { return fmt::format("{}/part-{:05}", staging_, part); }

void PartFiles::append(unsigned part, std::string_view bytes) {
  if (bytes.size() > buffer_size_ - sizes_[part]) return write(part, bytes, false);
  sizes_[part] += static_cast<uint32_t>(bytes.copy(buffers_.data() + part * buffer_size_ + sizes_[part], bytes.size()));
}

void PartFiles::write(unsigned part, std::string_view more, bool last) {
  File file = File::open(path_of(part), O_WRONLY | O_CREAT | O_APPEND);
  file.write({buffers_.data() + part * buffer_size_, std::exchange(sizes_[part], 0)});
  file.write(more);
  // Starting all writes before waiting for any makes the waits overlap.
  if (last) sync_file_range(file.descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
  file.close();
}

void PartFiles::flush() {
  for (unsigned part = 0; part < sizes_.size(); ++part) write(part, {}, true);
  for (unsigned part = 0; part < sizes_.size(); ++part) File::open(path_of(part), O_WRONLY).sync();
  File::open(staging_, O_RDONLY | O_DIRECTORY).sync();
}

void PartFiles::commit() {
  if (system_calls().rename(staging_.c_str(), directory_.c_str()) != 0)
    throw file_error("create", printable(directory_));
  staging_.clear();
}

}  // namespace hashcut
