#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hashcut {

struct ListedFile {
  std::string path;      // "-" is standard input
  bool regular = false;  // else a pipe or a device, which can be read once; always false for standard input
  uint64_t size = 0;
};

// Each path, or for a directory the regular files under it in byte order of their paths. No pipe is opened.
// Inside a directory, links to files are followed and links to directories are not.
// A list that would take more than `memory` bytes is an error that names --memory.
std::vector<ListedFile> list_files(const std::vector<std::string>& paths, uint64_t memory);

// What such a list takes.
uint64_t listing_memory(const std::vector<ListedFile>& files);

}  // namespace hashcut
