#include "core/io/listing.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "core/base/text.h"
#include "core/io/file.h"
#include "core/io/system.h"

namespace hashcut {
namespace {

// The entry twice, for the moment when the vector grows, and the path with the heap's overhead.
uint64_t entry_memory(const std::string& path) { return 2 * sizeof(ListedFile) + path.size() + 32; }

// Files in /proc and /sys claim to be regular, but their sizes are made up.
bool has_true_size(const std::string& path, const struct stat& status) {
  if (!S_ISREG(status.st_mode)) return false;
  struct statfs system{};
  if (status.st_blocks != 0 || statfs(path.c_str(), &system) != 0) return true;
  return system.f_type != PROC_SUPER_MAGIC && system.f_type != SYSFS_MAGIC;
}

bool is_link(const std::string& path) {
  char unused = 0;
  return system_calls().readlink(path.c_str(), &unused, 1) >= 0;
}

class Lister {
 public:
  explicit Lister(uint64_t memory) : memory_(memory) {}

  void add(const std::string& path) {
    struct stat status{};
    if (path != "-" && system_calls().stat(path.c_str(), &status) != 0) throw file_error("open", path);
    if (S_ISDIR(status.st_mode)) {
      add_tree(path);
    } else {
      add_file(path, status);
    }
  }

  std::vector<ListedFile> take() { return std::move(files_); }

 private:
  void charge(const std::string& path) {
    used_ += entry_memory(path);
    if (used_ <= memory_) return;
    throw Error(fmt::format("the list of input files outgrew its {} at {}; raise --memory, or pipe the files in",
                            format_size(memory_), printable(path)));
  }

  void add_file(const std::string& path, const struct stat& status) {
    charge(path);
    const bool regular = has_true_size(path, status);
    files_.push_back({path, regular, regular ? static_cast<uint64_t>(status.st_size) : 0});
  }

  // One directory is open at a time, however deep the tree.
  void add_tree(const std::string& top) {
    const auto first = static_cast<ptrdiff_t>(files_.size());
    charge(top);
    for (unread_ = {top}; !unread_.empty();) {
      const std::string directory = std::move(unread_.back());
      unread_.pop_back();
      used_ -= entry_memory(directory);
      read_directory(directory);
    }
    std::ranges::sort(files_.begin() + first, files_.end(), {}, &ListedFile::path);
  }

  void read_directory(const std::string& path) {
    const File directory = File::open(path, O_RDONLY | O_DIRECTORY);
    const std::string prefix = path.ends_with('/') ? path : path + '/';
    alignas(dirent64) std::array<char, 16384> entries;
    while (const ssize_t size = system_calls().getdents(directory.descriptor(), entries.data(), entries.size())) {
      if (size < 0 && errno != EINTR) throw file_error("list", path);
      for (ssize_t offset = 0; offset < size;) {
        const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + offset);
        offset += entry->d_reclen;
        const std::string name = entry->d_name;
        if (name != "." && name != "..") add_entry(prefix + name);
      }
    }
  }

  void add_entry(const std::string& path) {
    struct stat status{};
    if (system_calls().stat(path.c_str(), &status) != 0) {
      if (errno == ENOENT || errno == ELOOP) return;  // a link to nothing, or a log that was just rotated away
      throw file_error("open", path);
    }
    if (S_ISREG(status.st_mode)) {
      add_file(path, status);
    } else if (S_ISDIR(status.st_mode) && !is_link(path)) {
      charge(path);
      unread_.push_back(path);
    }
  }

  uint64_t memory_;
  uint64_t used_ = 0;
  std::vector<ListedFile> files_;
  std::vector<std::string> unread_;
};

}  // namespace

std::vector<ListedFile> list_files(const std::vector<std::string>& paths, uint64_t memory) {
  Lister lister(memory);
  for (const std::string& path : paths) lister.add(path);
  return lister.take();
}

uint64_t listing_memory(const std::vector<ListedFile>& files) {
  uint64_t bytes = 0;
  for (const ListedFile& file : files) bytes += entry_memory(file.path);
  return bytes;
}

}  // namespace hashcut
