#include "core/io/atomic_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <climits>
#include <optional>
#include <utility>

#include "core/base/text.h"
#include "core/io/system.h"

#ifndef STATX_ATTR_MOUNT_ROOT  // headers before Linux 5.8; such a kernel never sets it
#define STATX_ATTR_MOUNT_ROOT 0x2000
#endif

namespace hashcut {
namespace {

constexpr int most_links = 40;  // as in the kernel

std::string directory_of(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == std::string::npos ? "." : path.substr(0, slash == 0 ? 1 : slash);
}

std::optional<int> own_descriptor(std::string_view path) {
  for (const std::string_view prefix : {"/dev/fd/", "/proc/self/fd/"}) {
    if (!path.starts_with(prefix)) continue;
    int descriptor = 0;
    const auto [end, fault] = std::from_chars(path.begin() + prefix.size(), path.end(), descriptor);
    if (fault == std::errc() && end == path.end()) return descriptor;
  }
  return std::nullopt;
}

// Such a link stands for an open file, not for the path that it shows.
bool is_descriptor_link(const std::string& path) {
  return own_descriptor(path) || (path.starts_with("/proc/") && directory_of(path).ends_with("/fd"));
}

// Where the last component leads, whether or not a file is there.
std::string follow_links(const std::string& start) {
  std::string path = start;
  std::array<char, PATH_MAX> buffer;
  for (int links = 0; links < most_links && !is_descriptor_link(path); ++links) {
    const ssize_t size = system_calls().readlink(path.c_str(), buffer.data(), buffer.size());
    if (size < 0 && (errno == EINVAL || errno == ENOENT)) break;
    if (size < 0) throw file_error("write", start);
    path = buffer[0] == '/' ? "" : directory_of(path) + '/';
    path.append(buffer.data(), size);
  }
  return path;
}

void inherit_access(const File& file, const struct stat& replaced) {
  System& calls = system_calls();
  // Only root may give a file away, but a member of its group may keep that.
  if (calls.fchown(file.descriptor(), replaced.st_uid, replaced.st_gid) != 0) {
    calls.fchown(file.descriptor(), static_cast<uid_t>(-1), replaced.st_gid);
  }
  // EPERM and EOPNOTSUPP come from file systems that have no modes.
  if (calls.fchmod(file.descriptor(), replaced.st_mode & ALLPERMS) != 0 && errno != EPERM && errno != EOPNOTSUPP) {
    throw file_error("set the mode of", file.name());
  }
}

// The new file is in place by now, so a directory that may not be read or synced does not fail the job.
void sync_directory(const std::string& path) {
  const File directory(system_calls().open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0), path);
  if (directory.is_open()) system_calls().fsync(directory.descriptor());
}

// The kernel allows O_NOATIME to just those who may act as the file's owner.
bool acts_as_owner(const std::string& path) {
  const File file(open(path.c_str(), O_RDONLY | O_NOATIME | O_CLOEXEC), path);
  return file.is_open();
}

}  // namespace

void check_replaceable(const std::string& target, const std::string& name) {
  struct statx file{};
  struct statx directory{};
  if (statx(AT_FDCWD, target.c_str(), 0, STATX_BASIC_STATS, &file) != 0 ||
      statx(AT_FDCWD, directory_of(target).c_str(), 0, STATX_BASIC_STATS, &directory) != 0) {
    return;
  }
  const auto refuse_if = [&](bool holds, std::string_view cause) {
    if (!holds) return;
    throw Error(fmt::format(
        "cannot replace {} in one step: {}; {}", printable(name), cause,
        S_ISDIR(file.stx_mode) ? "name a new directory inside it" : "write elsewhere, and copy that onto it"));
  };
  refuse_if((file.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0, "it is a mount point");
  refuse_if(((file.stx_attributes | directory.stx_attributes) & STATX_ATTR_APPEND) != 0,
            "it or its directory is append-only");
  refuse_if((directory.stx_mode & S_ISVTX) != 0 && directory.stx_uid != geteuid() && file.stx_uid != geteuid() &&
                !acts_as_owner(target),
            "it is another user's, in a sticky directory");
}

// Delegating makes the destructor run if the body throws.
AtomicFile::AtomicFile(const std::string& path) : AtomicFile() {
  const std::string target = follow_links(path);
  struct stat status{};
  const bool exists = system_calls().stat(target.c_str(), &status) == 0;
  if (!exists && (errno != ENOENT || target.empty() || is_descriptor_link(target))) throw file_error("write", path);

  if (const auto descriptor = own_descriptor(target)) {
    file_ = File::borrow(*descriptor, path);
    return;
  }
  if (exists && (!S_ISREG(status.st_mode) || is_descriptor_link(target))) {
    file_ = File::open(path, S_ISREG(status.st_mode) ? O_WRONLY | O_APPEND : O_WRONLY);
    return;
  }
  // Renaming would get past a file's write protection.
  if (exists && system_calls().access(target.c_str(), W_OK) != 0) throw file_error("write", path);
  if (exists) check_replaceable(target, path);
  // An unnamed file gets its name through /proc.
  const auto create = access("/proc/self/fd", F_OK) == 0 ? create_unnamed : create_hidden;
  const int descriptor = create(directory_of(target), exists ? 0600 : 0666, hidden_path_);
  if (descriptor < 0) throw file_error("create", path, "its directory must exist, be writable and have space");
  file_ = File(descriptor, path);
  target_ = target;
  if (exists) inherit_access(file_, status);
}

AtomicFile::~AtomicFile() {
  System& calls = system_calls();
  if (step_ == Step::created) calls.unlink(target_.c_str());
  if (step_ == Step::exchanged && calls.exchange(hidden_path_.c_str(), target_.c_str()) != 0) return;
  if (!hidden_path_.empty()) calls.unlink(hidden_path_.c_str());
}

void AtomicFile::flush() {
  if (step_ != Step::open) return;
  target_.empty() ? file_.close() : file_.sync();
  step_ = target_.empty() ? Step::done : Step::flushed;
}

void AtomicFile::place() { move_to_target(true); }

void AtomicFile::commit() {
  move_to_target(false);
  if (target_.empty()) return;
  if (std::exchange(step_, Step::done) == Step::exchanged) system_calls().unlink(hidden_path_.c_str());
  hidden_path_.clear();
  sync_directory(directory_of(target_));
  file_ = File();
}

void AtomicFile::move_to_target(bool keep_old) {
  flush();
  if (step_ != Step::flushed) return;
  System& calls = system_calls();
  if (hidden_path_.empty()) {
    const std::string source = file_.descriptor_path();
    if (calls.link(source.c_str(), target_.c_str()) == 0) {
      step_ = Step::created;
      return;
    }
    if (errno != EEXIST) throw file_error("create", file_.name());
    // Linux cannot link over a file, so the new one has a hidden name between two calls.
    std::string hidden_path = hidden_path_in(directory_of(target_));
    if (calls.link(source.c_str(), hidden_path.c_str()) != 0) throw file_error("replace", file_.name());
    hidden_path_ = std::move(hidden_path);
  }
  if (keep_old && calls.exchange(hidden_path_.c_str(), target_.c_str()) == 0) {
    step_ = Step::exchanged;
    return;
  }
  const bool is_new = keep_old && errno == ENOENT;
  if (calls.rename(hidden_path_.c_str(), target_.c_str()) != 0) throw file_error("replace", file_.name());
  hidden_path_.clear();
  step_ = is_new ? Step::created : Step::done;
}

}  // namespace hashcut
