#include "core/base/workers.h"

#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>

#include <atomic>
#include <future>
#include <latch>
#include <numeric>
#include <thread>

#include "tests/support/thrown.h"

namespace hashcut::test {
namespace {

using testing::Each;

class Workers : public testing::Test {
  tbb::global_control four_threads_{tbb::global_control::max_allowed_parallelism, 4};
};

TEST_F(Workers, EachRunsOnceHoweverFewTheThreads) {
  for (const unsigned count : {0, 1, 3, 50}) {
    std::vector<int> calls(count);
    run_workers(count, [&](unsigned worker) { ++calls[worker]; });
    EXPECT_THAT(calls, Each(1));
  }
}

TEST_F(Workers, RunAtTheSameTime) {
  ASSERT_EQ(thread_limit(), 4);
  std::latch all_started(4);
  run_workers(4, [&](unsigned) { all_started.arrive_and_wait(); });
}

TEST_F(Workers, AllFinishBeforeAFailureIsRethrown) {
  std::atomic<int> finished = 0;
  const auto work = [&](unsigned worker) {
    if (worker == 0) throw Error("first");
    ++finished;
  };
  EXPECT_EQ(thrown_by([&] { run_workers(20, work); }), "first");
  EXPECT_EQ(finished, 19);
}

TEST_F(Workers, StartNoTaskAfterAFailure) {
  const auto work = [](unsigned, size_t task) {
    if (task == 100) throw Error("bad task");
  };
  EXPECT_EQ(thrown_by([&] { run_tasks(4, SIZE_MAX / 2, work); }), "bad task");
}

// Each worker's task is in `held`. `fails(step, task)` says where to throw.
std::vector<size_t> completed_in_order(unsigned workers, const std::function<bool(int, size_t)>& fails,
                                       std::string& failure) {
  std::vector<size_t> held(workers), completed;
  size_t next = 0;
  const auto check = [&](int step, unsigned worker) {
    if (fails(step, held[worker])) throw std::runtime_error(std::to_string(held[worker]));
  };
  const auto claim = [&](unsigned worker) {
    held[worker] = next++;
    check(0, worker);
    return held[worker] < 500;
  };
  const auto prepare = [&](unsigned worker) {
    if (held[worker] % 50 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    check(1, worker);
  };
  const auto complete = [&](unsigned worker) {
    check(2, worker);
    completed.push_back(held[worker]);
  };
  try {
    run_in_order(workers, {claim, prepare, complete});
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  return completed;
}

TEST(RunInOrder, CompletesEveryTaskBeforeTheEarliestFailureAndNoOther) {
  for (const unsigned workers : {1, 2, 3, 64}) {
    for (const int step : {-1, 0, 1, 2}) {
      std::string failure;
      // Task 100 is slow, so its followers fail first.
      const auto fails = [&](int at, size_t task) { return step >= 0 && (task == 100 ? at == step : task > 100); };
      std::vector<size_t> expected(step < 0 ? 500 : 100);
      std::iota(expected.begin(), expected.end(), 0);
      EXPECT_EQ(completed_in_order(workers, fails, failure), expected);
      EXPECT_EQ(failure, step < 0 ? "" : "100");
    }
  }
}

}  // namespace
}  // namespace hashcut::test
