#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hashcut::test {

std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view bytes);
// The names in a folder, sorted.
std::vector<std::string> names_in(const std::string& folder);

// An empty folder that is removed with all that it holds.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::string& path() const { return path_; }
  std::string path(std::string_view name) const { return path_ + '/' + std::string(name); }
  // Makes the folders on the way, and returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  std::string read(std::string_view name) const { return read_file(path(name)); }
  std::vector<std::string> names() const { return names_in(path_); }
  // Leaves the folder in place, so that a failure can be looked into.
  void keep() const { kept_ = true; }

 private:
  std::string path_;
  mutable bool kept_ = false;
};

}  // namespace hashcut::test
