#include "core/base/workers.h"

#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>

#include <atomic>
#include <future>
#include <latch>
#include <numeric>
#include <thread>

#include "core/base/turns.h"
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

TEST_F(Workers, TakeTurnsAroundNestedCalls) {
  Turns turns;
  std::vector<size_t> order;
  run_tasks(4, 2000, [&](unsigned, size_t task) {
    run_workers(4, [](unsigned) { std::this_thread::yield(); });
    ASSERT_TRUE(turns.wait(task));
    order.push_back(task);
    turns.pass();
  });
  std::vector<size_t> ascending(2000);
  std::iota(ascending.begin(), ascending.end(), 0);
  EXPECT_EQ(order, ascending);
}

TEST(Turns, AbandoningFreesLaterTicketsAndKeepsEarlierOnes) {
  Turns turns;
  auto earlier = std::async(std::launch::async, [&] { return turns.wait(1); });
  auto later = std::async(std::launch::async, [&] { return turns.wait(3); });
  EXPECT_EQ(later.wait_for(std::chrono::milliseconds(10)), std::future_status::timeout);
  turns.abandon(2);
  turns.abandon(7);
  EXPECT_FALSE(later.get());
  turns.pass();
  EXPECT_TRUE(earlier.get());
  EXPECT_FALSE(turns.wait(2));
}

}  // namespace
}  // namespace hashcut::test
