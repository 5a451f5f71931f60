// The members of a tar or zip file, by libarchive.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "core/io/codecs.h"

struct archive;
struct archive_entry;

namespace hashcut {

// Not thread-safe.
class Archive {
 public:
  // Only the directory at the end of a zip file tells a link from a file, so that is read at will.
  struct Zip {
    std::function<size_t(char* data, size_t size, uint64_t offset)> read_at;
    uint64_t size = 0;
  };

  Archive(ByteSource tar, const Layer& layer);
  Archive(Zip zip, const Layer& layer);
  Archive(const Archive&) = delete;

  // What a zip file is, if it is no archive that can be read: "an Excel workbook".
  const std::string& foreign_kind() const { return foreign_kind_; }

  // Moves to the next member that is an ordinary file, and gives its name; nothing at the end.
  std::optional<std::string> next();
  size_t read(char* data, size_t size);
  int64_t modified() const { return modified_; }

 private:
  void open();
  void inspect_zip();
  archive_entry* next_entry();
  ptrdiff_t fetch() noexcept;
  [[noreturn]] void fail() const;

  Layer layer_;
  ByteSource source_;
  std::optional<uint64_t> zip_size_;
  uint64_t offset_ = 0;
  bool ended_ = false;
  bool starts_with_member_ = false;
  std::exception_ptr failure_;  // it cannot pass through libarchive
  std::vector<char> buffer_;

  int64_t modified_ = 0;
  uint64_t own_memory_;
  std::optional<uint64_t> header_bytes_;  // read for the header in hand
  uint64_t largest_header_ = 0;
  std::string foreign_kind_;
  std::unique_ptr<archive, int (*)(archive*)> reader_;
};

}  // namespace hashcut
