// Stands between the engine and the kernel, to count file calls, fail them, or act when one is made.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string_view>

#include "core/io/system.h"

namespace hashcut::test {

// In force from construction to destruction.
class WatchedSystem : public System {
 public:
  // Called before each call, one at a time, with its name and its descriptor (or -1).
  // Returns the errno with which the call fails, or 0 to let it through.
  using Watcher = std::function<int(std::string_view call, int descriptor)>;

  explicit WatchedSystem(Watcher watcher);
  ~WatchedSystem() override;

  bool short_transfers = false;  // reads and writes move only a part of what is asked

  int open(const char* path, int flags, mode_t mode) override;
  int close(int descriptor) override;
  ssize_t read(int descriptor, void* data, size_t size) override;
  ssize_t pread(int descriptor, void* data, size_t size, off_t offset) override;
  ssize_t write(int descriptor, const void* data, size_t size) override;
  ssize_t pwrite(int descriptor, const void* data, size_t size, off_t offset) override;
  ssize_t pwritev(int descriptor, const iovec* parts, int count, off_t offset) override;
  ssize_t getdents(int descriptor, void* data, size_t size) override;
  int fsync(int descriptor) override;
  int fstat(int descriptor, struct stat* status) override;
  int stat(const char* path, struct stat* status) override;
  int access(const char* path, int mode) override;
  int fchmod(int descriptor, mode_t mode) override;
  int flock(int descriptor, int operation) override;
  int link(const char* from, const char* to) override;
  int rename(const char* from, const char* to) override;
  int fchown(int descriptor, uid_t owner, gid_t group) override;
  ssize_t readlink(const char* path, char* target, size_t size) override;
  int mkdir(const char* path, mode_t mode) override;

 private:
  bool fails(std::string_view call, int descriptor = -1);
  size_t part_of(size_t size);

  Watcher watcher_;
  std::mutex mutex_;
  std::atomic<size_t> transfers_ = 0;
};

}  // namespace hashcut::test
