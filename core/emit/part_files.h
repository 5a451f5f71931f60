#pragma once

#include <hashcut/memory/buffer.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hashcut {

// The directory that `split` makes. Parts grow in a directory beside it, which `commit` renames. A part is open only
// while its buffer is written, so there can be any number. Not thread-safe.
class PartFiles {
 public:
  // Throws if `directory` holds anything. The buffers take `memory`.
  PartFiles(const std::string& directory, unsigned parts, uint64_t memory);
  PartFiles(const PartFiles&) = delete;
  ~PartFiles();

  const std::string& staging_path() const { return staging_; }
  void append(unsigned part, std::string_view bytes);
  // Puts the parts on the disk.
  void flush();
  // After `flush`.
  void commit();

 private:
  std::string path_of(unsigned part) const;
  void write(unsigned part, std::string_view more, bool last);

  std::string directory_, staging_;
  size_t buffer_size_;
  Buffer buffers_;
  std::vector<uint32_t> sizes_;
};

}  // namespace hashcut
