#pragma once

#include <hashcut/base/error.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace hashcut {

// "cannot VERB NAME: reason", from errno, with advice where the reason has a usual remedy.
Error file_error(std::string_view verb, std::string_view name, std::string_view advice = {});

// Creates a file in `directory` with a hidden name that is put in `hidden_path`. Returns its descriptor, or -1 with
// errno set.
int create_hidden(const std::string& directory, mode_t mode, std::string& hidden_path);
// The same with no name, where the file system can do that.
int create_unnamed(const std::string& directory, mode_t mode, std::string& hidden_path);

// A path in `directory` that nobody else will choose.
std::string hidden_path_in(const std::string& directory);

// What temporary files may take of a directory: its free space, less a margin for others. Nothing if it does not say.
std::optional<uint64_t> room_for_temporary_files(const std::string& directory);

// An open descriptor. Calls retry after EINTR and short transfers, and throw an Error that names the file.
// The calls that take an offset are thread-safe.
class File {
 public:
  File() = default;
  File(int descriptor, std::string name, std::string advice = {});
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  static File open(const std::string& path, int flags, mode_t mode = 0666);
  // Uses `descriptor` without ever closing it.
  static File borrow(int descriptor, std::string name);
  // A private file with no name, which the kernel removes however the process ends. An empty `directory` means
  // $TMPDIR, else /var/tmp.
  static File temporary(const std::string& directory);

  // What is there now, at least one byte; 0 at the end.
  size_t read_some(char* data, size_t size) const;
  // Waits that long at most until `read_some` would not block.
  bool has_input(std::chrono::milliseconds patience) const;
  // Less than `size` only at the end of the file.
  size_t read_at(char* data, size_t size, uint64_t offset) const;
  void write(std::string_view data) const;
  void write_at(std::string_view data, uint64_t offset) const;
  // Writes the parts one after another, and spoils their list.
  void write_at(std::span<iovec> parts, uint64_t offset) const;
  // Say that these bytes are going to be written, or read. It is only advice, so it cannot fail.
  void reserve(uint64_t offset, uint64_t size) const;
  void read_ahead(uint64_t offset, uint64_t size) const;
  // For a pipe: gives its reader a moment to take what was written, and throws if the reader leaves instead.
  void await_reader() const;
  struct stat status() const;
  void sync() const;
  // Reports what the destructor would have to ignore.
  void close();

  int descriptor() const { return descriptor_; }
  bool is_open() const { return descriptor_ >= 0; }
  const std::string& name() const { return name_; }
  // A path that opens this file, even one with no name.
  std::string descriptor_path() const;

 private:
  template <typename Call>
  auto retry(std::string_view verb, short awaited, Call call) const;

  int descriptor_ = -1;
  bool owned_ = true;
  std::string name_;
  std::string advice_;
};

}  // namespace hashcut
