#include "core/io/spool.h"

#include <sys/mman.h>

#include <array>
#include <utility>

namespace hashcut {

Spool::Spool(std::string name, uint64_t memory, TempSpace space)
    : memory_(memory), space_(std::move(space)), file_(memfd_create("hashcut", MFD_CLOEXEC), std::move(name)) {
  if (!file_.is_open()) throw file_error("copy", file_.name());
}

void Spool::append(std::string_view bytes) {
  if (!on_disk_ && size_ + bytes.size() > memory_) {
    const File in_memory = std::exchange(file_, File::temporary(space_.directory));
    on_disk_ = true;
    std::array<char, 16384> piece;
    size_ = 0;
    while (const size_t got = in_memory.read_at(piece.data(), piece.size(), size_)) write({piece.data(), got});
  }
  write(bytes);
}

void Spool::write(std::string_view bytes) {
  file_.write(bytes);
  size_ += bytes.size();
  if (on_disk_ && space_.bytes != nullptr) *space_.bytes += bytes.size();
}

}  // namespace hashcut
