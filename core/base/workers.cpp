#include "core/base/workers.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <map>
#include <memory>
#include <mutex>

namespace hashcut {
namespace {

// Arenas are costly to make, so they are kept. Each serves one call at a time: jobs that run at once do not share
// slots, and a thread that waits in a nested call cannot pick up a worker of the outer one.
class Arenas {
 public:
  std::unique_ptr<tbb::task_arena> take(unsigned threads) {
    const std::lock_guard lock(mutex_);
    if (auto node = idle_.extract(threads)) return std::move(node.mapped());
    return std::make_unique<tbb::task_arena>(static_cast<int>(threads));
  }

  void give_back(unsigned threads, std::unique_ptr<tbb::task_arena> arena) {
    const std::lock_guard lock(mutex_);
    idle_.emplace(threads, std::move(arena));
  }

 private:
  std::mutex mutex_;
  std::multimap<unsigned, std::unique_ptr<tbb::task_arena>> idle_;
};

void run_in_arena(unsigned threads, unsigned count, const std::function<void(unsigned)>& work) {
  static auto& arenas = *new Arenas;  // never destroyed: oneTBB may be gone by then
  auto arena = arenas.take(threads);
  // Cancelling the caller's own oneTBB tasks must not drop workers silently.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  arena->execute([&] { tbb::parallel_for(0U, count, work, tbb::simple_partitioner(), context); });
  arenas.give_back(threads, std::move(arena));
}

}  // namespace

void run_workers(unsigned count, const std::function<void(unsigned worker)>& work) {
  std::atomic_flag failed;
  std::exception_ptr first_failure;
  const auto guarded = [&](unsigned worker) {
    try {
      work(worker);
    } catch (...) {
      if (!failed.test_and_set()) first_failure = std::current_exception();
    }
  };
  const unsigned threads = count > 1 ? std::min(count, thread_limit()) : count;
  if (threads > 1) {
    run_in_arena(threads, count, guarded);
  } else {
    for (unsigned worker = 0; worker < count; ++worker) guarded(worker);
  }
  if (first_failure) std::rethrow_exception(first_failure);
}

void run_tasks(unsigned workers, size_t count, const std::function<void(unsigned worker, size_t task)>& work) {
  std::atomic<size_t> next = 0;
  run_workers(static_cast<unsigned>(std::min<size_t>(std::max(workers, 1U), count)), [&](unsigned worker) {
    try {
      for (size_t task = next++; task < count; task = next++) work(worker, task);
    } catch (...) {
      next = count;
      throw;
    }
  });
}

unsigned thread_limit() {
  return static_cast<unsigned>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

}  // namespace hashcut
