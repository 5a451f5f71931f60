#pragma once

#include <atomic>
#include <cstdint>

namespace hashcut {

// Lets tasks that run in parallel finish in the order of their tickets, 0, 1, 2... Tickets must be taken in that
// order, by workers that are running.
class Turns {
 public:
  // Returns once every earlier ticket has passed, or false once the line is abandoned.
  [[nodiscard]] bool wait(uint64_t ticket) const;
  // Called by the holder of the turn.
  void pass();
  // Called when a ticket will never pass: turns from `ticket` on do not come.
  void abandon(uint64_t ticket);

 private:
  std::atomic<uint64_t> current_ = 0;
  std::atomic<uint64_t> abandoned_ = UINT64_MAX;
  std::atomic<uint32_t> changes_ = 0;
};

}  // namespace hashcut
