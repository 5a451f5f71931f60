#include "core/base/turns.h"

#include "core/base/spin.h"

namespace hashcut {

bool Turns::wait(uint64_t ticket) const {
  const auto settled = [&] { return current_ >= ticket || abandoned_ <= ticket; };
  if (!settled()) {
    spin_until(settled, std::chrono::microseconds(100));
    for (uint32_t seen = changes_; !settled(); seen = changes_) changes_.wait(seen);
  }
  return ticket < abandoned_;
}

void Turns::pass() {
  ++current_;
  ++changes_;
  changes_.notify_all();
}

void Turns::abandon(uint64_t ticket) {
  uint64_t first = abandoned_;
  while (ticket < first && !abandoned_.compare_exchange_weak(first, ticket)) continue;
  ++changes_;
  changes_.notify_all();
}

}  // namespace hashcut
