#include "tools/cli/running/idle_code.h"

#include <sys/mman.h>

#include <cstdio>
#include <fstream>
#include <string>

namespace hashcut::cli {

void release_idle_code() {
  std::ifstream mappings("/proc/self/smaps");
  void* begin = nullptr;
  void* end = nullptr;
  bool is_read_only_file = false;
  for (std::string line; std::getline(mappings, line);) {
    if (line.find(' ') < line.find(':')) {  // a mapping's own line, which its counters follow
      char rights[5] = {};
      is_read_only_file =
          std::sscanf(line.c_str(), "%p-%p %4s", &begin, &end, rights) == 3 && rights[1] != 'w' && line.contains('/');
    } else if (line.starts_with("Rss:") && line.ends_with(" 0 kB")) {
      is_read_only_file = false;  // QEMU gives 0 for every counter, whatever the loader has written
    } else if (is_read_only_file && line.starts_with("Anonymous:") && line.ends_with(" 0 kB")) {
      // No page differs from the file, so the kernel brings back any that is used again.
      madvise(begin, static_cast<char*>(end) - static_cast<char*>(begin), MADV_DONTNEED);
    }
  }
}

}  // namespace hashcut::cli
