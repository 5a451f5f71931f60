#include "core/io/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/statvfs.h>

#include <cerrno>
#include <cstdlib>
#include <random>
#include <system_error>
#include <utility>

#include "core/base/text.h"
#include "core/io/system.h"

namespace hashcut {
namespace {

constexpr std::string_view temporary_advice = "choose a writable directory with enough room with --temp-dir";

std::string_view usual_remedy(int cause) {
  switch (cause) {
    case ENOSPC:
    case EDQUOT:
      return "free some space, or write to another disk";
    case EFBIG:
      return "raise the limit on file size (ulimit -f)";
    case EMFILE:
      return "raise the limit on open files (ulimit -n)";
    case EACCES:
    case EPERM:
      return "check the permissions";
    case ENOENT:
    case ENOTDIR:
      return "check the path";
    case EISDIR:
      return "name a file";
    default:
      return {};
  }
}

std::string default_temporary_directory() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
}

int open_retrying(const std::string& path, int flags, mode_t mode) {
  for (;;) {
    const int descriptor = system_calls().open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, mode);
    if (descriptor >= 0 || errno != EINTR) return descriptor;
  }
}

}  // namespace

Error file_error(std::string_view verb, std::string_view name, std::string_view advice) {
  const int cause = errno;
  if (advice.empty() || cause == EMFILE) advice = usual_remedy(cause);
  return Error(fmt::format("cannot {} {}: {}{}{}", verb, name.empty() ? "\"\"" : printable(name),
                           std::generic_category().message(cause), advice.empty() ? "" : "; ", advice),
               cause == EPIPE ? Error::Kind::closed_pipe : Error::Kind::failure);
}

std::string hidden_path_in(const std::string& directory) {
  std::random_device random;
  return fmt::format("{}/.hashcut-{:08x}{:08x}", directory, random(), random());
}

int create_hidden(const std::string& directory, mode_t mode, std::string& hidden_path) {
  std::string path = hidden_path_in(directory);
  const int descriptor = open_retrying(path, O_CREAT | O_EXCL | O_RDWR, mode);
  if (descriptor >= 0) hidden_path = std::move(path);
  return descriptor;
}

int create_unnamed(const std::string& directory, mode_t mode, std::string& hidden_path) {
  const int descriptor = open_retrying(directory, O_TMPFILE | O_RDWR, mode);
  if (descriptor >= 0 || (errno != EOPNOTSUPP && errno != EISDIR && errno != EINVAL)) return descriptor;
  return create_hidden(directory, mode, hidden_path);
}

std::optional<uint64_t> room_for_temporary_files(const std::string& directory) {
  const std::string chosen = directory.empty() ? default_temporary_directory() : directory;
  struct statvfs status{};
  if (statvfs(chosen.c_str(), &status) != 0 || status.f_blocks == 0) return std::nullopt;
  return uint64_t{status.f_bavail} * status.f_frsize / 10 * 9;
}

File::File(int descriptor, std::string name, std::string advice)
    : descriptor_(descriptor), name_(std::move(name)), advice_(std::move(advice)) {}

File::File(File&& other) noexcept { *this = std::move(other); }

File& File::operator=(File&& other) noexcept {
  if (this == &other) return *this;
  if (owned_ && is_open()) system_calls().close(descriptor_);
  descriptor_ = std::exchange(other.descriptor_, -1);
  owned_ = other.owned_;
  name_ = std::move(other.name_);
  advice_ = std::move(other.advice_);
  return *this;
}

File::~File() {
  if (owned_ && is_open()) system_calls().close(descriptor_);
}

File File::open(const std::string& path, int flags, mode_t mode) {
  const int descriptor = open_retrying(path, flags, mode);
  if (descriptor < 0) throw file_error("open", path);
  return {descriptor, path};
}

File File::borrow(int descriptor, std::string name) {
  File file(descriptor, std::move(name));
  file.owned_ = false;
  return file;
}

File File::temporary(const std::string& directory) {
  const std::string chosen = directory.empty() ? default_temporary_directory() : directory;
  const std::string name = "a temporary file in " + chosen;
  std::string hidden_path;
  const int descriptor = create_unnamed(chosen, 0600, hidden_path);
  if (descriptor < 0) throw file_error("create", name, temporary_advice);
  File file(descriptor, name, std::string(temporary_advice));
  if (!hidden_path.empty() && system_calls().unlink(hidden_path.c_str()) != 0) {
    throw file_error("remove", hidden_path, temporary_advice);
  }
  return file;
}

// An inherited descriptor may be non-blocking, hence the wait.
template <typename Call>
auto File::retry(std::string_view verb, short awaited, Call call) const {
  for (;;) {
    const auto result = call(system_calls());
    if (result >= 0) return result;
    if (errno == EAGAIN && awaited != 0) {
      pollfd ready{descriptor_, awaited, 0};
      poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      throw file_error(verb, name_, advice_);
    }
  }
}

size_t File::read_some(char* data, size_t size) const {
  return retry("read", POLLIN, [&](System& calls) { return calls.read(descriptor_, data, size); });
}

bool File::has_input(std::chrono::milliseconds patience) const {
  pollfd ready{descriptor_, POLLIN, 0};
  const int result = poll(&ready, 1, static_cast<int>(patience.count()));
  return result > 0 || (result < 0 && errno != EINTR);
}

size_t File::read_at(char* data, size_t size, uint64_t offset) const {
  size_t done = 0;
  while (done < size) {
    const size_t got = retry("read", POLLIN, [&](System& calls) {
      return calls.pread(descriptor_, data + done, size - done, static_cast<off_t>(offset + done));
    });
    if (got == 0) break;
    done += got;
  }
  return done;
}

void File::write(std::string_view data) const {
  while (!data.empty()) {
    data.remove_prefix(
        retry("write", POLLOUT, [&](System& calls) { return calls.write(descriptor_, data.data(), data.size()); }));
  }
}

void File::write_at(std::string_view data, uint64_t offset) const {
  for (size_t done = 0; done < data.size();) {
    done += retry("write", POLLOUT, [&](System& calls) {
      return calls.pwrite(descriptor_, data.data() + done, data.size() - done, static_cast<off_t>(offset + done));
    });
  }
}

void File::write_at(std::span<iovec> parts, uint64_t offset) const {
  while (!parts.empty()) {
    size_t done = retry("write", POLLOUT, [&](System& calls) {
      return calls.pwritev(descriptor_, parts.data(), static_cast<int>(parts.size()), static_cast<off_t>(offset));
    });
    offset += done;
    for (; !parts.empty() && done >= parts[0].iov_len; parts = parts.subspan(1)) done -= parts[0].iov_len;
    if (done > 0) parts[0] = {static_cast<char*>(parts[0].iov_base) + done, parts[0].iov_len - done};
  }
}

void File::read_ahead(uint64_t offset, uint64_t size) const {
  system_calls().fadvise(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(size), POSIX_FADV_WILLNEED);
}

void File::reserve(uint64_t offset, uint64_t size) const {
  static_cast<void>(
      system_calls().fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset), static_cast<off_t>(size)));
}

// The wait has an end, because some programs read only after the writer has exited.
void File::await_reader() const {
  constexpr int most_milliseconds = 2000;
  if (!S_ISFIFO(status().st_mode)) return;
  pollfd events{descriptor_, 0, 0};
  for (int waited = 0; waited < most_milliseconds; ++waited) {
    int unread = 0;
    if (ioctl(descriptor_, FIONREAD, &unread) != 0 || unread == 0) return;
    if ((events.revents & POLLERR) != 0) {
      errno = EPIPE;
      throw file_error("write", name_);
    }
    poll(&events, 1, 1);
  }
}

struct stat File::status() const {
  struct stat found{};
  retry("examine", 0, [&](System& calls) { return calls.fstat(descriptor_, &found); });
  return found;
}

void File::sync() const {
  // EINVAL: this kind of file has nothing to flush.
  retry("write", 0, [&](System& calls) { return calls.fsync(descriptor_) == 0 || errno == EINVAL ? 0 : -1; });
}

void File::close() {
  const int descriptor = std::exchange(descriptor_, -1);
  // Linux frees the descriptor even after EINTR, so there is no retry.
  if (owned_ && descriptor >= 0 && system_calls().close(descriptor) != 0 && errno != EINTR) {
    throw file_error("close", name_, advice_);
  }
}

std::string File::descriptor_path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

}  // namespace hashcut
