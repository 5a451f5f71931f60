#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace hashcut {

// Throws a usage error if the name promises another format than the one that goes there: x.xz, x.tar.gz, a plot's
// x.png.
enum class Content { results, plot, directory };
void check_output_name(std::string_view path, Content content = Content::results);

// A stream of results: an AtomicFile, compressed if its name ends in .gz or .zst, or a descriptor that is already
// open. It does no buffering of its own. Not thread-safe.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  explicit OutputFile(int descriptor);
  ~OutputFile();

  // What the encoder for `path` takes from the budget.
  static uint64_t memory_needed(std::string_view path);

  void write(std::string_view data);
  // As for File. Call it before `flush`.
  void await_reader() const;
  // As for AtomicFile. Without `commit`, what was at the path stays.
  void flush();
  void place();
  void commit();
  bool is_terminal() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hashcut
