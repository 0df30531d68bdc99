// Every kind of caller in one queue.
#include <gtest/gtest.h>

#include <boost/fiber/fiber.hpp>
#include <deque>
#include <thread>
#include <vector>
#include <vt/fiber.hpp>

#include "support/eventually.hpp"
#include "support/limited.hpp"
#include "support/task.hpp"

namespace vt::test {
namespace {

constexpr int kLimit = 3;
constexpr int kKinds = 4;
constexpr int kCallers = 6 * kKinds;

// Holds back any kind of caller until it is opened.
class Door {
 public:
  void open() { closed_.release(); }
  Resource& resource() { return resource_; }

 private:
  Resource& resource_ = define_resource(unique_name(), 1);
  Permit closed_ = resource_.acquire();
};

// A caller whose arrival and departure the test decides.
struct Visitor {
  void visit(Limited& limited, Occupancy& occupancy) {
    entrance.resource().acquire().release();
    limited([&] {
      occupancy.enter();
      has_entered = true;
      exit.resource().acquire().release();
      occupancy.leave();
    });
  }

  Task stay_as_task(Occupancy& occupancy) {
    occupancy.enter();
    has_entered = true;
    const Permit leave = co_await async_acquire(exit.resource());
    occupancy.leave();
    co_return 0;
  }

  Task visit_as_task(Limited& limited, Occupancy& occupancy) {
    const Permit come = co_await async_acquire(entrance.resource());
    const auto stay = [this, &occupancy] { return stay_as_task(occupancy); };
    co_return co_await limited_task(limited.site(), stay);
  }

  Door entrance;
  Door exit;
  std::atomic<bool> has_entered{false};
};

TEST(Mixed, ThreadsFibersBoostFibersAndCoroutinesShareOneLimitAndOneOrder) {
  Limited limited(kLimit);
  Occupancy occupancy;
  std::deque<Visitor> visitors(kCallers);
  const auto visit = [&](int index) { visitors[index].visit(limited, occupancy); };
  std::vector<Task> tasks;
  {
    // All of our fibers share one thread, and so do all of Boost's, and all coroutines.
    Scheduler scheduler({.carriers = 1});
    std::vector<std::jthread> threads;
    for (int index = 0; index < kCallers; index += kKinds) {
      threads.emplace_back(visit, index);
      scheduler.spawn([&visit, index] { visit(index + 1); });
      tasks.push_back(visitors[index + 2].visit_as_task(limited, occupancy).start());
    }
    threads.emplace_back([&] {
      std::deque<boost::fibers::fiber> fibers;
      for (int index = 0; index < kCallers; index += kKinds) {
        fibers.emplace_back(visit, index + 3);
      }
      for (boost::fibers::fiber& fiber : fibers) {
        fiber.join();
      }
    });

    for (int index = 0; index < kCallers; ++index) {
      visitors[index].entrance.open();
      EXPECT_TRUE(eventually([&] { return occupancy.inside() + limited.stats().waiting > index; }));
    }
    for (int leaving = 0; leaving < kCallers; ++leaving) {
      const int latest = std::min(leaving + kLimit, kCallers) - 1;
      EXPECT_TRUE(eventually([&] { return visitors[latest].has_entered.load(); }));
      for (int behind = latest + 1; behind < kCallers; ++behind) {
        EXPECT_FALSE(visitors[behind].has_entered) << behind << " passed " << latest;
      }
      visitors[leaving].exit.open();
    }
  }
  ASSERT_TRUE(eventually([&] { return std::ranges::all_of(tasks, &Task::done); }));
  EXPECT_EQ(occupancy.peak(), kLimit);
  EXPECT_EQ(limited.stats().admitted, kCallers);
  EXPECT_EQ(limited.stats().in_use, 0);
}

}  // namespace
}  // namespace vt::test
