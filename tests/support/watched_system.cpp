#include "tests/support/watched_system.h"

#include <algorithm>
#include <cerrno>
#include <utility>
#include <vector>

namespace hashcut::test {

WatchedSystem::WatchedSystem(Watcher watcher) : watcher_(std::move(watcher)) { replace_system_calls(this); }
WatchedSystem::~WatchedSystem() { replace_system_calls(nullptr); }

bool WatchedSystem::fails(std::string_view call, int descriptor) {
  std::unique_lock lock(mutex_);
  const int cause = watcher_(call, descriptor);
  lock.unlock();
  if (cause != 0) errno = cause;
  return cause != 0;
}

size_t WatchedSystem::part_of(size_t size) {
  if (!short_transfers) return size;
  const size_t parts[] = {1, 1, 3, size / 2 + 1, 4097};
  return std::min(size, parts[transfers_++ % std::size(parts)]);
}

// As in Linux, a close that fails still frees the descriptor.
int WatchedSystem::close(int descriptor) {
  const int cause = fails("close", descriptor) ? errno : 0;
  const int result = System::close(descriptor);
  if (cause != 0) errno = cause;
  return cause != 0 ? -1 : result;
}

int WatchedSystem::open(const char* path, int flags, mode_t mode) {
  return fails("open") ? -1 : System::open(path, flags, mode);
}

ssize_t WatchedSystem::read(int descriptor, void* data, size_t size) {
  return fails("read", descriptor) ? -1 : System::read(descriptor, data, part_of(size));
}

ssize_t WatchedSystem::pread(int descriptor, void* data, size_t size, off_t offset) {
  return fails("pread", descriptor) ? -1 : System::pread(descriptor, data, part_of(size), offset);
}

ssize_t WatchedSystem::write(int descriptor, const void* data, size_t size) {
  return fails("write", descriptor) ? -1 : System::write(descriptor, data, part_of(size));
}

ssize_t WatchedSystem::pwrite(int descriptor, const void* data, size_t size, off_t offset) {
  return fails("pwrite", descriptor) ? -1 : System::pwrite(descriptor, data, part_of(size), offset);
}

ssize_t WatchedSystem::pwritev(int descriptor, const iovec* parts, int count, off_t offset) {
  if (fails("pwrite", descriptor)) return -1;
  std::vector<iovec> moved(parts, parts + part_of(count));
  moved.back().iov_len = part_of(moved.back().iov_len);
  return System::pwritev(descriptor, moved.data(), static_cast<int>(moved.size()), offset);
}

ssize_t WatchedSystem::getdents(int descriptor, void* data, size_t size) {
  return fails("getdents", descriptor) ? -1 : System::getdents(descriptor, data, size);
}

int WatchedSystem::fsync(int descriptor) { return fails("fsync", descriptor) ? -1 : System::fsync(descriptor); }

int WatchedSystem::fstat(int descriptor, struct stat* status) {
  return fails("fstat", descriptor) ? -1 : System::fstat(descriptor, status);
}

int WatchedSystem::stat(const char* path, struct stat* status) {
  return fails("stat") ? -1 : System::stat(path, status);
}

int WatchedSystem::access(const char* path, int mode) { return fails("access") ? -1 : System::access(path, mode); }

int WatchedSystem::fchmod(int descriptor, mode_t mode) {
  return fails("fchmod", descriptor) ? -1 : System::fchmod(descriptor, mode);
}

int WatchedSystem::fchown(int descriptor, uid_t owner, gid_t group) {
  return fails("fchown", descriptor) ? -1 : System::fchown(descriptor, owner, group);
}

ssize_t WatchedSystem::readlink(const char* path, char* target, size_t size) {
  return fails("readlink") ? -1 : System::readlink(path, target, size);
}

int WatchedSystem::flock(int descriptor, int operation) {
  return fails("flock", descriptor) ? -1 : System::flock(descriptor, operation);
}

int WatchedSystem::link(const char* from, const char* to) { return fails("link") ? -1 : System::link(from, to); }
int WatchedSystem::rename(const char* from, const char* to) { return fails("rename") ? -1 : System::rename(from, to); }
int WatchedSystem::mkdir(const char* path, mode_t mode) { return fails("mkdir") ? -1 : System::mkdir(path, mode); }

}  // namespace hashcut::test
