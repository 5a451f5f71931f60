#include "core/io/system.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>

namespace hashcut {
namespace {

std::atomic<System*> replaced = nullptr;

}  // namespace

int System::open(const char* path, int flags, mode_t mode) { return ::open(path, flags, mode); }
int System::close(int descriptor) { return ::close(descriptor); }
ssize_t System::read(int descriptor, void* data, size_t size) { return ::read(descriptor, data, size); }
ssize_t System::pread(int descriptor, void* data, size_t size, off_t offset) {
  return ::pread(descriptor, data, size, offset);
}
ssize_t System::write(int descriptor, const void* data, size_t size) { return ::write(descriptor, data, size); }
ssize_t System::pwrite(int descriptor, const void* data, size_t size, off_t offset) {
  return ::pwrite(descriptor, data, size, offset);
}
ssize_t System::pwritev(int descriptor, const iovec* parts, int count, off_t offset) {
  return ::pwritev(descriptor, parts, count, offset);
}
ssize_t System::getdents(int descriptor, void* data, size_t size) {
  return ::syscall(SYS_getdents64, descriptor, data, size);  // glibc wraps it only since 2.30
}
int System::fallocate(int descriptor, int mode, off_t offset, off_t size) {
  return ::fallocate(descriptor, mode, offset, size);
}
int System::fadvise(int descriptor, off_t offset, off_t size, int advice) {
  return ::posix_fadvise(descriptor, offset, size, advice);
}
int System::fsync(int descriptor) { return ::fsync(descriptor); }
int System::fstat(int descriptor, struct stat* status) { return ::fstat(descriptor, status); }
int System::stat(const char* path, struct stat* status) { return ::stat(path, status); }
int System::access(const char* path, int mode) { return ::faccessat(AT_FDCWD, path, mode, AT_EACCESS); }
int System::fchmod(int descriptor, mode_t mode) { return ::fchmod(descriptor, mode); }
int System::fchown(int descriptor, uid_t owner, gid_t group) { return ::fchown(descriptor, owner, group); }
int System::flock(int descriptor, int operation) { return ::flock(descriptor, operation); }
int System::link(const char* from, const char* to) { return ::linkat(AT_FDCWD, from, AT_FDCWD, to, AT_SYMLINK_FOLLOW); }
int System::rename(const char* from, const char* to) { return ::rename(from, to); }
int System::exchange(const char* one, const char* other) {
  return ::renameat2(AT_FDCWD, one, AT_FDCWD, other, RENAME_EXCHANGE);
}
int System::unlink(const char* path) { return ::unlink(path); }
ssize_t System::readlink(const char* path, char* target, size_t size) { return ::readlink(path, target, size); }
int System::mkdir(const char* path, mode_t mode) { return ::mkdir(path, mode); }

System& system_calls() {
  static System kernel;
  System* const replacement = replaced.load(std::memory_order_acquire);
  return replacement != nullptr ? *replacement : kernel;
}

void replace_system_calls(System* replacement) { replaced.store(replacement, std::memory_order_release); }

}  // namespace hashcut
