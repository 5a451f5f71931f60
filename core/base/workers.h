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

// The most threads that oneTBB will run at once.
unsigned thread_limit();

}  // namespace hashcut
