#include "core/base/workers.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>
#include <sys/syscall.h>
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
    const std::lock_guard lock(mutex);
    if (auto node = idle_.extract(threads)) return std::move(node.mapped());
    return std::make_unique<tbb::task_arena>(static_cast<int>(threads));
  }

  void give_back(unsigned threads, std::unique_ptr<tbb::task_arena> arena) {
    const std::lock_guard lock(mutex);
    idle_.emplace(threads, std::move(arena));
  }

 private:
  static inline std::mutex mutex;  // not on the heap, where ThreadSanitizer would miss how it is published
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
    long id = 0;
  };
  const auto wait_at_gate = [](void* argument) -> void* {
    auto& trial = *static_cast<Trial*>(argument);
    trial.id = syscall(SYS_gettid);  // glibc wraps it and tgkill only since 2.30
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
    for (int turn = 0; turn < 1000 && syscall(SYS_tgkill, getpid(), trial.id, 0) == 0; ++turn) sched_yield();
  }
  return started;
}

// A thread gets the worker that it had last if it can, whose buffers are in its cache.
class IdleWorkers {
 public:
  explicit IdleWorkers(unsigned count) : is_idle_(count, true), hand_overs_(count) {}

  HandOver& hand_over(unsigned worker) { return hand_overs_[worker]; }

  std::optional<unsigned> take(size_t preferred) {
    const std::lock_guard lock(mutex_);
    for (size_t step = 0; step < is_idle_.size(); ++step) {
      const size_t worker = (preferred + step) % is_idle_.size();
      if (!is_idle_[worker]) continue;
      is_idle_[worker] = false;
      return worker;
    }
    return std::nullopt;
  }

  void give_back(unsigned worker) {
    const std::lock_guard lock(mutex_);
    is_idle_[worker] = true;
  }

 private:
  std::mutex mutex_;
  std::vector<bool> is_idle_;
  std::vector<HandOver> hand_overs_;
};

class PipelineRun {
 public:
  PipelineRun(Pipeline& pipeline, IdleWorkers& idle)
      : pipeline_(pipeline), idle_(idle), turns_(pipeline.steps.size() + 1) {}

  void run_alone() {
    while (const auto task = claim(0)) {
      for (size_t step = 0; step < pipeline_.steps.size(); ++step) perform(step, *task);
    }
  }

  void run(unsigned tokens) {
    const auto first = [&](tbb::flow_control& flow) {
      const auto task = claim(tbb::this_task_arena::current_thread_index());
      if (!task) flow.stop();
      return task.value_or(Task{});
    };
    auto filters = tbb::make_filter<void, Task>(tbb::filter_mode::serial_in_order, first);
    const auto mode_of = [&](size_t step) {
      return pipeline_.steps[step].mode == Pipeline::Mode::parallel ? tbb::filter_mode::parallel
                                                                    : tbb::filter_mode::serial_in_order;
    };
    const size_t last = pipeline_.steps.size() - 1;
    for (size_t step = 0; step < last; ++step) {
      filters = filters &
                tbb::make_filter<Task, Task>(mode_of(step), [=, this](Task task) { return perform(step, task), task; });
    }
    turns_.back().give();
    tbb::parallel_pipeline(
        tokens, filters & tbb::make_filter<Task, void>(mode_of(last), [=, this](Task task) { perform(last, task); }));
    done_.take();
  }

 private:
  // Small enough to travel through oneTBB without an allocation.
  struct Task {
    uint64_t ticket : 48;
    uint64_t worker : 16;
  };

  std::optional<Task> claim(size_t thread) {
    turns_.back().take();
    const auto worker = failed_ticket_ == UINT64_MAX ? idle_.take(thread) : std::nullopt;
    done_.give();
    if (!worker) return std::nullopt;
    const Task task{tickets_++, *worker};
    bool has_task = false;
    attempt(task, [&](unsigned) { has_task = pipeline_.claim(*worker); });
    turns_.back().give();
    if (has_task) return task;
    end(task);
    return std::nullopt;
  }

  void end(Task task) {
    idle_.give_back(task.worker);
    done_.give();
  }

  void perform(size_t step, Task task) {
    const bool in_order = pipeline_.steps[step].mode == Pipeline::Mode::in_order;
    if (in_order) turns_[step].take();
    attempt(task, pipeline_.steps[step].run);
    if (in_order) turns_[step].give();
    if (step + 1 == pipeline_.steps.size()) end(task);
  }

  template <typename Step>
  void attempt(Task task, const Step& step) {
    idle_.hand_over(task.worker).take();
    try {
      if (task.ticket < failed_ticket_) step(static_cast<unsigned>(task.worker));
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (task.ticket < failed_ticket_) pipeline_.failure = std::current_exception();
      failed_ticket_ = std::min<uint64_t>(failed_ticket_, task.ticket);
    }
    idle_.hand_over(task.worker).give();
    done_.give();
  }

  Pipeline& pipeline_;
  IdleWorkers& idle_;
  std::vector<HandOver> turns_;  // for each step, and last for the claim
  HandOver done_;
  uint64_t tickets_ = 0;
  std::mutex mutex_;
  std::atomic<uint64_t> failed_ticket_ = UINT64_MAX;
};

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

void run_pipelines(unsigned workers, std::span<Pipeline> pipelines) {
  IdleWorkers idle(workers);
  const unsigned threads = threads_for(workers);
  if (threads <= 1) {
    for (Pipeline& pipeline : pipelines) PipelineRun(pipeline, idle).run_alone();
    return;
  }
  HandOver start, end;
  const auto run = [&](size_t index) {
    start.take();
    PipelineRun(pipelines[index], idle).run(workers);
    end.give();
  };
  start.give();
  run_in_arena(threads, [&](auto& context) {
    tbb::parallel_for(size_t{0}, pipelines.size(), run, tbb::simple_partitioner(), context);
  });
  end.take();
}

void run_in_order(unsigned workers, const OrderedSteps& steps) {
  Pipeline pipeline{steps.claim,
                    {{Pipeline::Mode::parallel, steps.prepare}, {Pipeline::Mode::in_order, steps.complete}}};
  run_pipelines(workers, {&pipeline, 1});
  if (pipeline.failure) std::rethrow_exception(pipeline.failure);
}

unsigned thread_limit() {
  return static_cast<unsigned>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

}  // namespace hashcut
