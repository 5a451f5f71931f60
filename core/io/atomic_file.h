#pragma once

#include <string>

#include "core/io/file.h"

namespace hashcut {

// Throws if nothing could be renamed to `target`, which exists: better now than after the job. Messages say `name`.
void check_replaceable(const std::string& target, const std::string& name);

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

  // The last three steps, of which the first two may be left out.
  // Puts the bytes on the disk.
  void flush();
  // Puts the file at its path, but so that the destructor can bring back what was there. When files are to change
  // together, place all but one, commit that one, and then commit the others, which cannot fail any more.
  void place();
  void commit();

 private:
  AtomicFile() = default;
  void move_to_target(bool keep_old);

  File file_;
  std::string target_;  // empty when written directly
  std::string hidden_path_;
  // `created` and `exchanged` can be undone. After the latter, it is the old file that has the hidden name.
  enum class Step { open, flushed, created, exchanged, done } step_ = Step::open;
};

}  // namespace hashcut
