// A copy of bytes that can be read only once, for those who must read them again.
#pragma once

#include <string>

#include "core/base/temp_account.h"
#include "core/io/file.h"

namespace hashcut {

// Where temporary files go, and the account of their sizes.
struct TempSpace {
  std::string directory;
  TempAccount* account = nullptr;
};

// The copy is in memory while it has at most `memory` bytes, and then moves to a temporary file. Not thread-safe.
class Spool {
 public:
  Spool(std::string name, uint64_t memory, TempSpace space);
  Spool(const Spool&) = delete;
  ~Spool();

  void append(std::string_view bytes);
  const File& file() const { return file_; }
  uint64_t size() const { return size_; }

 private:
  void write(std::string_view bytes);

  uint64_t memory_;
  TempSpace space_;
  File file_;
  uint64_t size_ = 0;
  uint64_t taken_ = 0;  // from the account
  bool on_disk_ = false;
};

}  // namespace hashcut
