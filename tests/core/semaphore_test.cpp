#include <gtest/gtest.h>

#include <atomic>
#include <memory>
#include <numeric>
#include <thread>
#include <vector>
#include <vt/vt.hpp>

#include "support/eventually.hpp"

namespace vt::test {
namespace {

using namespace std::chrono_literals;

TEST(Semaphore, CountsLikeTheStandardOne) {
  Semaphore semaphore(1);
  EXPECT_TRUE(semaphore.try_acquire());
  EXPECT_FALSE(semaphore.try_acquire());
  semaphore.release(3);
  semaphore.acquire();
  EXPECT_TRUE(semaphore.try_acquire_for(0ms));
  EXPECT_TRUE(semaphore.try_acquire_until(std::chrono::system_clock::time_point::min()));
  EXPECT_FALSE(semaphore.try_acquire_for(-1s));
  EXPECT_FALSE(semaphore.try_acquire_until(std::chrono::system_clock::now() + 1ms));
  EXPECT_EQ(semaphore.available(), 0);
  EXPECT_THROW(Semaphore(-1), std::invalid_argument);
}

TEST(Semaphore, GrantsInOrderOfArrivalAndLetsNobodyBarge) {
  constexpr int kWaiters = 16;
  Semaphore semaphore(0);
  std::vector<int> order;
  {
    std::vector<std::jthread> threads;
    for (int index = 0; index < kWaiters; ++index) {
      threads.emplace_back([&, index] {
        semaphore.acquire();
        order.push_back(index);
        semaphore.release();
      });
      ASSERT_TRUE(eventually([&] { return semaphore.waiting() == index + 1; }));
    }
    semaphore.release();
    semaphore.acquire();
    order.push_back(kWaiters);
  }
  std::vector<int> expected(kWaiters + 1);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(order, expected);
}

TEST(Semaphore, AHugeTimeoutWaitsAndDoesNotOverflow) {
  Semaphore semaphore(0);
  std::jthread by_duration(
      [&] { EXPECT_TRUE(semaphore.try_acquire_for(std::chrono::hours::max())); });
  std::jthread by_deadline([&] {
    EXPECT_TRUE(semaphore.try_acquire_until(std::chrono::steady_clock::time_point::max()));
  });
  ASSERT_TRUE(eventually([&] { return semaphore.waiting() == 2; }));
  semaphore.release(2);
}

// The feared bug: the waiter times out, and the permit that was handed to it is gone.
TEST(Semaphore, AReleaseRacingADeadlineGivesOneOutcome) {
  Semaphore semaphore(0);
  Semaphore turn(0);
  Semaphore released(0);
  constexpr int kRounds = 3000;
  std::jthread releaser([&] {
    for (int round = 0; round < kRounds; ++round) {
      turn.acquire();
      semaphore.release();
      released.release();
    }
  });
  for (int round = 0; round < kRounds; ++round) {
    turn.release();
    const bool granted = semaphore.try_acquire_for(std::chrono::nanoseconds(1 + round * 10));
    released.acquire();
    EXPECT_NE(granted, semaphore.try_acquire()) << "round " << round;
    EXPECT_EQ(semaphore.available(), 0);
  }
}

TEST(Semaphore, ItsWaiterMayDestroyItAtOnce) {
  for (int round = 0; round < 300; ++round) {
    auto done = std::make_unique<Semaphore>(0);
    std::jthread worker([semaphore = done.get()] { semaphore->release(); });
    done->acquire();
    done.reset();
    Semaphore reused(0);
    worker.join();
    ASSERT_FALSE(reused.try_acquire());
  }
}

TEST(Semaphore, AShrinkTakesEffectAsHoldersRelease) {
  Semaphore semaphore(2);
  semaphore.acquire();
  semaphore.acquire();
  semaphore.set_limit(1);
  semaphore.release();
  EXPECT_FALSE(semaphore.try_acquire());
  semaphore.release();
  EXPECT_EQ(semaphore.available(), 1);
}

TEST(Semaphore, CancellationEndsAWait) {
  Semaphore semaphore(0);
  std::jthread waiter([&](const std::stop_token& stop) {
    const CancelScope scope(stop);
    EXPECT_THROW(semaphore.acquire(), Rejected);
    EXPECT_FALSE(semaphore.try_acquire_for(1h));
    EXPECT_TRUE(stop_requested());
  });
  ASSERT_TRUE(eventually([&] { return semaphore.waiting() == 1; }));
  waiter.request_stop();
  waiter.join();
  semaphore.release();
  EXPECT_EQ(semaphore.available(), 1);
}

}  // namespace
}  // namespace vt::test
