// Threads, on oneTBB.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <span>
#include <vector>

namespace hashcut {

// Calls `work` for workers 0 to count - 1, in parallel as far as there are threads, and rethrows the first exception
// once all have returned. A worker may wait for one that is running, never for one that may not have started.
void run_workers(unsigned count, const std::function<void(unsigned worker)>& work);

// Hands out tasks 0 to count - 1 in ascending order. After an exception no further task starts.
void run_tasks(unsigned workers, size_t count, const std::function<void(unsigned worker, size_t task)>& work);

// Tasks that pass through the same steps. All steps of a task get the same worker, which no other task has meanwhile,
// so a worker's fixed buffers carry the task along. They may run on different threads. No step may wait for another
// task, as that one may have no thread.
struct Pipeline {
  enum class Mode {
    parallel,
    in_order,  // one task at a time, in the order in which they were claimed
  };
  struct Step {
    Mode mode;
    std::function<void(unsigned worker)> run;
  };

  // One task at a time. False if there are no more.
  std::function<bool(unsigned worker)> claim;
  std::vector<Step> steps;
  // After a step has thrown, earlier tasks are finished and later ones are not. This is what the earliest threw.
  std::exception_ptr failure;
};

// Runs them side by side, on the same workers. If there are several, none may have a step in order, and one may end
// before its claim has said so.
void run_pipelines(unsigned workers, std::span<Pipeline> pipelines);

// The usual pipeline, which rethrows its failure.
struct OrderedSteps {
  std::function<bool(unsigned worker)> claim;
  std::function<void(unsigned worker)> prepare;   // in parallel
  std::function<void(unsigned worker)> complete;  // in order
};
void run_in_order(unsigned workers, const OrderedSteps& steps);

// The most threads that oneTBB will run at once.
unsigned thread_limit();

// How many of `wanted` threads can run, the caller's included. If the system refuses one, oneTBB's limit is lowered for
// good, because it would end the process when it met the refusal itself.
unsigned threads_for(unsigned wanted);

}  // namespace hashcut
