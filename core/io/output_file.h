#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace hashcut {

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
  // Makes the file appear. Without this call, what was at the path stays.
  void commit();
  bool is_terminal() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hashcut
