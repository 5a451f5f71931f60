// The seam between hashcut and the kernel's file calls. Tests replace it to inject faults.
#pragma once

#include <sys/stat.h>
#include <sys/types.h>
#include <sys/uio.h>

#include <cstddef>

namespace hashcut {

// Each member is the system call of that name: it returns -1 and sets errno on failure. Thread-safe.
class System {
 public:
  virtual ~System() = default;

  virtual int open(const char* path, int flags, mode_t mode);
  virtual int close(int descriptor);
  virtual ssize_t read(int descriptor, void* data, size_t size);
  virtual ssize_t pread(int descriptor, void* data, size_t size, off_t offset);
  virtual ssize_t write(int descriptor, const void* data, size_t size);
  virtual ssize_t pwrite(int descriptor, const void* data, size_t size, off_t offset);
  virtual ssize_t pwritev(int descriptor, const iovec* parts, int count, off_t offset);
  virtual ssize_t getdents(int descriptor, void* data, size_t size);
  virtual int fallocate(int descriptor, int mode, off_t offset, off_t size);
  virtual int fadvise(int descriptor, off_t offset, off_t size, int advice);  // returns the error
  virtual int fsync(int descriptor);
  virtual int fstat(int descriptor, struct stat* status);
  virtual int stat(const char* path, struct stat* status);
  virtual int access(const char* path, int mode);  // for the effective user
  virtual int fchmod(int descriptor, mode_t mode);
  virtual int fchown(int descriptor, uid_t owner, gid_t group);
  virtual int flock(int descriptor, int operation);
  virtual int link(const char* from, const char* to);  // follows `from`
  virtual int rename(const char* from, const char* to);
  virtual int exchange(const char* one, const char* other);  // renameat2 with RENAME_EXCHANGE
  virtual int unlink(const char* path);
  virtual ssize_t readlink(const char* path, char* target, size_t size);
  virtual int mkdir(const char* path, mode_t mode);
};

System& system_calls();

// Routes every call through `replacement` until it is called with nullptr. No job may be running.
void replace_system_calls(System* replacement);

}  // namespace hashcut
