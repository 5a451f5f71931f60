// Threads, on oneTBB.
#pragma once

#include <cstddef>
#include <functional>

namespace hashcut {

// Calls `work` for workers 0 to count - 1, in parallel as far as there are threads, and rethrows the first exception
// once all have returned. A worker may wait for one that is running, never for one that may not have started.
void run_workers(unsigned count, const std::function<void(unsigned worker)>& work);

// Hands out tasks 0 to count - 1 in ascending order. After an exception no further task starts.
void run_tasks(unsigned workers, size_t count, const std::function<void(unsigned worker, size_t task)>& work);

// The steps of a task whose effects must come in order. All three get the same worker, which no other task has
// meanwhile, so a worker's fixed buffers carry the task from step to step. They may run on different threads.
struct OrderedSteps {
  // One task at a time. False if there are no more.
  std::function<bool(unsigned worker)> claim;
  // In parallel. It must never wait for another task, as that one may have no thread.
  std::function<void(unsigned worker)> prepare;
  // One task at a time, in the order in which they were claimed.
  std::function<void(unsigned worker)> complete;
};

// After a step has thrown, earlier tasks are still completed and later ones are not. So of several failures, the
// earliest in order is rethrown.
void run_in_order(unsigned workers, const OrderedSteps& steps);

// The most threads that oneTBB will run at once.
unsigned thread_limit();

// How many of `wanted` threads can run, the caller's included. If the system refuses one, oneTBB's limit is lowered for
// good, because it would end the process when it met the refusal itself.
unsigned threads_for(unsigned wanted);

}  // namespace hashcut
