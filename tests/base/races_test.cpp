// `tools/test --races` must not be blind: a race planted in each way of running threads is reported.
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>

#include <atomic>
#include <cstdint>
#include <thread>

#include "core/base/workers.h"

namespace hashcut::test {
namespace {

class PlantedRace : public testing::Test {
 protected:
  void SetUp() override {
#ifndef __SANITIZE_THREAD__
    GTEST_SKIP() << "this needs tools/test --races";
#endif
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }

  // The first two calls are on two threads, and write in turn with nothing that orders them.
  void race() {
    const int arrival = arrivals_.fetch_add(1, std::memory_order_relaxed);
    while (arrivals_.load(std::memory_order_relaxed) < 2 + arrival) std::this_thread::yield();
    unguarded_ = arrival;
    arrivals_.fetch_add(1, std::memory_order_relaxed);
  }

 private:
  tbb::global_control two_threads_{tbb::global_control::max_allowed_parallelism, 2};
  std::atomic<int> arrivals_ = 0;
  int64_t unguarded_ = 0;
};

TEST_F(PlantedRace, BetweenWorkersIsReported) {
  EXPECT_DEATH(run_workers(2, [&](unsigned) { race(); }), "ThreadSanitizer: data race");
}

TEST_F(PlantedRace, BetweenTasksIsReported) {
  EXPECT_DEATH(run_tasks(2, 2, [&](unsigned, size_t) { race(); }), "ThreadSanitizer: data race");
}

TEST_F(PlantedRace, BetweenTheParallelStepsOfOrderedTasksIsReported) {
  int claimed = 0;
  const OrderedSteps steps{[&](unsigned) { return ++claimed <= 2; }, [&](unsigned) { race(); }, [](unsigned) {}};
  EXPECT_DEATH(run_in_order(2, steps), "ThreadSanitizer: data race");
}

}  // namespace
}  // namespace hashcut::test
