// Parallel tasks whose output must come in order.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/turns.h"
#include "core/base/workers.h"

namespace hashcut {

// One task's place in a line of Turns.
class Turn {
 public:
  Turn(Turns& turns, uint64_t ticket) : turns_(turns), ticket_(ticket) {}

  // Calls `work`, then passes the turn on. If an earlier task fails, `work` is cut short where it waits, silently,
  // so that the earlier error is the one reported.
  template <typename Work>
  void run(Work work) {
    try {
      work();
      wait();
      turns_.pass();
    } catch (const Abandoned&) {
      return;
    } catch (...) {
      turns_.abandon(ticket_);
      throw;
    }
  }

  // Returns once every earlier task is done. Call it inside `run`.
  void wait() const {
    if (!turns_.wait(ticket_)) throw Abandoned{};
  }

  uint64_t ticket() const { return ticket_; }

 private:
  struct Abandoned {};

  Turns& turns_;
  uint64_t ticket_;
};

// As run_tasks, calling `work(worker, task, turn)`.
template <typename Work>
void run_in_turns(unsigned workers, size_t count, Work work) {
  Turns turns;
  run_tasks(workers, count, [&](unsigned worker, size_t task) {
    Turn turn(turns, task);
    turn.run([&] { work(worker, task, turn); });
  });
}

}  // namespace hashcut
