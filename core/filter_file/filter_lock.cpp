#include "core/filter_file/filter_lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <optional>
#include <thread>

#include "core/base/text.h"
#include "core/io/system.h"

namespace hashcut {
namespace {

void take_lock(const File& file, const std::atomic<bool>* cancel) {
  while (system_calls().flock(file.descriptor(), cancel == nullptr ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK && errno != EINTR) throw file_error("lock", file.name());
    if (cancel != nullptr && *cancel) throw Error("cancelled", Error::Kind::cancelled);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

// Nothing if there is no file to lock.
std::optional<struct stat> status_of(const std::string& path, FilterLock::Purpose purpose) {
  struct stat named{};
  const bool exists = system_calls().stat(path.c_str(), &named) == 0;
  if (!exists && (errno != ENOENT || purpose == FilterLock::Purpose::change)) throw file_error("open", path);
  if (exists && S_ISREG(named.st_mode)) return named;
  if (purpose == FilterLock::Purpose::replace) return std::nullopt;
  throw Error(fmt::format("cannot change {}: it is not a regular file; name a filter file", printable(path)));
}

}  // namespace

void FilterLock::check_changeable(const std::string& path) { status_of(path, Purpose::change); }

// The lock belongs to a file, not to its path. Whoever held it may have put a new file there, so after each wait the
// path is looked at again.
FilterLock::FilterLock(const std::string& path, Purpose purpose, const std::atomic<bool>* cancel) {
  while (const auto named = status_of(path, purpose)) {
    if (file_.is_open()) {
      const struct stat locked = file_.status();
      if (locked.st_dev == named->st_dev && locked.st_ino == named->st_ino) return;
    }
    file_ = File::open(path, O_RDWR);  // NFS locks only what is open for writing
    take_lock(file_, cancel);
  }
}

}  // namespace hashcut
