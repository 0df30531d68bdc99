#include <gtest/gtest.h>

#include <boost/fiber/algo/work_stealing.hpp>
#include <boost/fiber/barrier.hpp>
#include <boost/fiber/fiber.hpp>
#include <boost/fiber/fss.hpp>
#include <boost/fiber/operations.hpp>
#include <thread>
#include <vector>
#include <vt/boost_fiber.hpp>

#include "async/reason_of.hpp"
#include "support/eventually.hpp"
#include "support/limited.hpp"

namespace vt::test {
namespace {

namespace fibers = boost::fibers;
using namespace std::chrono_literals;

// Runs `body(index)` on each of `count` fibers, and joins them.
template <class Body>
void on_fibers(int count, Body body) {
  std::vector<fibers::fiber> all;
  all.reserve(count);
  for (int index = 0; index < count; ++index) {
    all.emplace_back(body, index);
  }
  for (fibers::fiber& each : all) {
    each.join();
  }
}

TEST(BoostFiber, FibersOfOneThreadTakeTurnsInOrder) {
  Limited limited(3);
  Occupancy occupancy;
  std::vector<int> order;
  on_fibers(50, [&](int index) {
    limited([&] {
      occupancy.enter();
      order.push_back(index);
      boost::this_fiber::yield();
      limited([] {});
      occupancy.leave();
    });
  });
  EXPECT_EQ(occupancy.peak(), 3);
  EXPECT_TRUE(std::ranges::is_sorted(order));
  EXPECT_EQ(limited.stats().admitted, 50U);
}

TEST(BoostFiber, TheMainFiberWaitsWithoutBlockingTheHolder) {
  Limited limited(1);
  fibers::fiber holder(fibers::launch::dispatch, [&] {
    limited([&] {
      while (limited.stats().waiting == 0) {
        boost::this_fiber::yield();
      }
    });
  });
  EXPECT_EQ(limited([] { return 1; }), 1);
  holder.join();
}

TEST(BoostFiber, ManyTimeOutTogetherAndNoneRidesOnTheHoldersPermit) {
  Limited limited(1, woven::timeout(5ms));
  limited([&] {
    on_fibers(1000, [&](int) { EXPECT_EQ(reason_of([&] { limited([] {}); }), Reason::timeout); });
  });
  EXPECT_EQ(limited.stats().timed_out, 1000U);
}

TEST(BoostFiber, AStopRequestEndsOneFibersWait) {
  Limited limited(1);
  Permit held = limited.resource().acquire();
  std::stop_source stop;
  fibers::fiber cancelled(fibers::launch::dispatch, [&] {
    const CancelScope scope(stop.get_token());
    EXPECT_EQ(reason_of([&] { limited([] {}); }), Reason::cancelled);
  });
  fibers::fiber other(fibers::launch::dispatch, [&] { limited([] {}); });
  stop.request_stop();
  cancelled.join();
  EXPECT_EQ(limited.stats().waiting, 1);
  held.release();
  other.join();
}

TEST(BoostFiber, IsWokenByAThreadThatHasDestroyedItsScheduler) {
  Limited limited(1);
  const std::jthread holder([&] {
    thread_local Permit until_exit;
    until_exit = limited.resource().acquire();
    EXPECT_TRUE(eventually([&] { return limited.stats().waiting == 1; }));
  });
  ASSERT_TRUE(eventually([&] { return limited.stats().in_use == 1; }));
  on_fibers(1, [&](int) { limited([] {}); });
  EXPECT_EQ(limited.stats().admitted, 2U);
}

TEST(BoostFiber, FiberSpecificDataMayMakeALimitedCallAsItIsDestroyed) {
  Limited limited(1);
  fibers::fiber_specific_ptr<Limited> data([](Limited* last) { (*last)([] {}); });
  on_fibers(1, [&](int) { limited([&] { data.reset(&limited); }); });
  EXPECT_EQ(limited.stats().admitted, 2U);
}

// The compiler may assume that the thread stays the same within a function.
[[gnu::noinline]] pid_t running_thread() {
  return gettid();
}

// Boost allows one work-stealing pool in a process, so this test cannot be repeated in one.
TEST(BoostFiber, AStolenFiberKeepsItsPermitAndItsReentrancy) {
  constexpr int kFibers = 32;
  Limited limited(8);
  Limited impatient(8, woven::timeout(20us), limited.name());
  Occupancy occupancy;
  std::atomic<int> moves{0};
  std::atomic<std::uint64_t> calls{0};
  const auto body = [&] {
    occupancy.enter();
    ++calls;
    const pid_t before = running_thread();
    boost::this_fiber::yield();
    moves += running_thread() != before ? 1 : 0;
    limited([] {});
    occupancy.leave();
  };
  const auto work = [&](int index) {
    for (int round = 0; round < 100 || moves < 10; ++round) {
      reason_of([&] { (index % 2 == 0 ? limited : impatient)(body); });
    }
  };

  fibers::barrier finished(2);
  const auto carry = [&](int fiber_count) {
    fibers::use_scheduling_algorithm<fibers::algo::work_stealing>(2);
    on_fibers(fiber_count, work);
    finished.wait();
  };
  std::thread thief(carry, 0);
  std::thread owner(carry, kFibers);
  thief.join();
  owner.join();

  EXPECT_LE(occupancy.peak(), 8);
  EXPECT_EQ(limited.stats().admitted, calls);
  EXPECT_EQ(limited.stats().in_use, 0);
}

}  // namespace
}  // namespace vt::test
