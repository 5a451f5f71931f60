#pragma once

#include <string>

#include "core/io/file.h"

namespace hashcut {

// A file that appears at its path whole or not at all. It has no name until `commit`, so a crash leaves nothing
// (a file system without O_TMPFILE gets a hidden name, which only a crash leaves behind). It takes the mode of the
// file that it replaces, and its owner where that is allowed. Links are followed. A device, a FIFO or a descriptor
// such as /dev/stdout is written directly. Not thread-safe.
class AtomicFile {
 public:
  explicit AtomicFile(const std::string& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  const File& file() const { return file_; }
  // Puts the bytes on the disk, then the file at its path.
  void commit();

 private:
  AtomicFile() = default;
  void publish();

  File file_;
  std::string target_;  // empty when written directly
  std::string hidden_path_;
};

}  // namespace hashcut
