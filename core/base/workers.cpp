#include "core/base/workers.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/base/hand_over.h"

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
  static inline std::mutex mutex_;  // not on the heap, where ThreadSanitizer would miss how it is published
  std::multimap<unsigned, std::unique_ptr<tbb::task_arena>> idle_;
};

void run_in_arena(unsigned threads, const std::function<void(tbb::task_group_context&)>& run) {
  static auto& arenas = *new Arenas;  // never destroyed: oneTBB may be gone by then
  auto arena = arenas.take(threads);
  // Cancelling the caller's own oneTBB tasks must not drop workers silently.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  arena->execute([&] { run(context); });
  arenas.give_back(threads, std::move(arena));
}

// Starts up to `count` threads like oneTBB's, all at once, and returns how many that were.
unsigned try_threads(unsigned count) {
  struct Trial {
    std::mutex* gate;
    pthread_t thread{};
    pid_t id = 0;
  };
  const auto wait_at_gate = [](void* argument) -> void* {
    auto& trial = *static_cast<Trial*>(argument);
    trial.id = gettid();
    const std::lock_guard pass(*trial.gate);
    return nullptr;
  };
  std::mutex gate;
  std::vector<Trial> trials(count, {&gate});
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, tbb::global_control::active_value(tbb::global_control::thread_stack_size));
  unsigned started = 0;
  gate.lock();
  while (started < count && pthread_create(&trials[started].thread, &attributes, wait_at_gate, &trials[started]) == 0) {
    ++started;
  }
  gate.unlock();
  pthread_attr_destroy(&attributes);
  for (const Trial& trial : std::span(trials).first(started)) {
    pthread_join(trial.thread, nullptr);
    // A thread counts against the limits for a moment after it was joined. A debugger may keep it longer.
    for (int turn = 0; turn < 1000 && tgkill(getpid(), trial.id, 0) == 0; ++turn) sched_yield();
  }
  return started;
}

}  // namespace

unsigned threads_for(unsigned wanted) {
  if (wanted <= 1) return wanted;
  static std::mutex mutex;
  static unsigned proven = 1;
  const std::lock_guard lock(mutex);
  // oneTBB may start more than were asked for, while others are still on their way out of the last arena.
  if (const unsigned likely = std::min(2 * wanted, thread_limit()); likely > proven) {
    proven = std::max(proven, 1 + try_threads(likely - 1));
    static std::optional<tbb::global_control>& ceiling = *new std::optional<tbb::global_control>;  // as for the arenas
    if (proven < likely) ceiling.emplace(tbb::global_control::max_allowed_parallelism, proven);
  }
  return std::min(wanted, thread_limit());
}

void run_workers(unsigned count, const std::function<void(unsigned worker)>& work) {
  std::atomic_flag failed;
  std::exception_ptr first_failure;
  HandOver start, end;
  const auto guarded = [&](unsigned worker) {
    start.take();
    try {
      work(worker);
    } catch (...) {
      if (!failed.test_and_set()) first_failure = std::current_exception();
    }
    end.give();
  };
  start.give();
  const unsigned threads = threads_for(count);
  if (threads > 1) {
    run_in_arena(threads,
                 [&](auto& context) { tbb::parallel_for(0U, count, guarded, tbb::simple_partitioner(), context); });
  } else {
    for (unsigned worker = 0; worker < count; ++worker) guarded(worker);
  }
  end.take();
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

void run_in_order(unsigned workers, const OrderedSteps& steps) {
  const unsigned threads = threads_for(workers);
  if (threads <= 1) {
    for (; steps.claim(0); steps.complete(0)) steps.prepare(0);
    return;
  }
  // A failure travels with its task to the last step, where the tasks are in order again.
  std::vector<std::exception_ptr> failures(workers);
  std::exception_ptr earliest;
  std::atomic<bool> failing = false;
  HandOver claims, completions;
  std::vector<HandOver> tasks(workers);
  const auto attempt = [&](unsigned worker, const auto& step) {
    tasks[worker].take();
    try {
      if (!failures[worker]) step(worker);
    } catch (...) {
      failures[worker] = std::current_exception();
      failing = true;
    }
    tasks[worker].give();
    return worker;
  };
  // Tasks end in order and at most `workers` are under way, so the worker that has waited longest is free.
  size_t claimed = 0;
  const auto claim = [&](tbb::flow_control& flow) {
    const auto worker = static_cast<unsigned>(claimed++ % workers);
    bool more = !failing;
    claims.take();
    if (more) attempt(worker, [&](unsigned) { more = steps.claim(worker); });
    claims.give();
    if (!more) flow.stop();
    return worker;
  };
  const auto prepare = [&](unsigned worker) { return attempt(worker, steps.prepare); };
  const auto complete = [&](unsigned worker) {
    completions.take();
    if (!earliest) earliest = failures[attempt(worker, steps.complete)];
    completions.give();
  };
  const auto pipeline = tbb::make_filter<void, unsigned>(tbb::filter_mode::serial_in_order, claim) &
                        tbb::make_filter<unsigned, unsigned>(tbb::filter_mode::parallel, prepare) &
                        tbb::make_filter<unsigned, void>(tbb::filter_mode::serial_in_order, complete);
  claims.give();
  run_in_arena(threads, [&](auto& context) { tbb::parallel_pipeline(workers, pipeline, context); });
  claims.take();
  completions.take();
  if (earliest) std::rethrow_exception(earliest);
}

unsigned thread_limit() {
  return static_cast<unsigned>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

}  // namespace hashcut
