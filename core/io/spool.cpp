#include "core/io/spool.h"

#include <sys/mman.h>

#include <array>
#include <utility>

namespace hashcut {

Spool::Spool(std::string name, uint64_t memory, TempSpace space)
    : memory_(memory), space_(std::move(space)), file_(memfd_create("hashcut", MFD_CLOEXEC), std::move(name)) {
  if (!file_.is_open()) throw file_error("copy", file_.name());
}

Spool::~Spool() {
  if (taken_ > 0) space_.account->give_back(taken_);
}

void Spool::append(std::string_view bytes) {
  const uint64_t size = size_ + bytes.size();
  if (size > memory_ && space_.account != nullptr) {
    space_.account->take(size - taken_);
    space_.account->written += size - std::exchange(taken_, size);
  }
  if (!on_disk_ && size > memory_) {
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
}

}  // namespace hashcut
