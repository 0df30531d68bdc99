// Limits that several cores call flat out, which makes them keep permits core by core.
#include <gtest/gtest.h>
#include <sched.h>

#include <atomic>
#include <thread>
#include <vector>
#include <vt/vt.hpp>

#include "support/eventually.hpp"
#include "support/limited.hpp"

namespace vt::test {
namespace {

// Enough for the queue to look once at which core is calling.
constexpr int kCallsInATurn = 4097;

bool is_in_lanes(const woven::Gate& gate) {
  return (__atomic_load_n(&gate.detours, __ATOMIC_RELAXED) & woven::Gate::kInLanes) != 0;
}

class Lanes : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(sched_getaffinity(0, sizeof allowed_, &allowed_), 0);
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &allowed_)) {
        cores_.push_back(core);
      }
    }
    if (cores_.size() < 2) {
      GTEST_SKIP() << "needs two cores";
    }
  }

  void TearDown() override { sched_setaffinity(0, sizeof allowed_, &allowed_); }

  void move_to_core(std::size_t index) const {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cores_[index % 2], &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  }

  // Calls from two cores in turn, and returns how often. Each core's lane ends up with a permit.
  template <class Call>
  std::uint64_t heat(Call call) const {
    constexpr int kTurns = 12;
    for (std::size_t turn = 0; turn < kTurns; ++turn) {
      move_to_core(turn);
      for (int calls = 0; calls < kCallsInATurn; ++calls) {
        call();
      }
    }
    return std::uint64_t{kTurns} * kCallsInATurn;
  }

  std::uint64_t open_lanes_of(Limited& limited) const {
    const std::uint64_t calls = heat([&] { limited([] {}); });
    EXPECT_TRUE(is_in_lanes(*limited.site().gate));
    return calls;
  }

 private:
  cpu_set_t allowed_{};
  std::vector<int> cores_;
};

TEST_F(Lanes, CountsStayExact) {
  Limited limited(3);
  const std::uint64_t calls = open_lanes_of(limited);
  const Stats inside = limited([&] { return limited([&] { return limited.stats(); }); });
  EXPECT_EQ(inside.in_use, 1);
  EXPECT_EQ(inside.admitted, calls + 1);
  EXPECT_EQ(limited.stats().in_use, 0);
}

TEST_F(Lanes, OneCoreCanTakeEveryPermitAndNoMore) {
  Limited limited(3, woven::kNoWait);
  open_lanes_of(limited);
  std::vector<Permit> permits(3);
  for (Permit& permit : permits) {
    permit = limited.resource().try_acquire();
    EXPECT_TRUE(permit);
  }
  EXPECT_THROW(limited([] {}), Rejected);
}

TEST_F(Lanes, AShrinkTakesEffectAtOnce) {
  Limited limited(3, woven::kNoWait);
  open_lanes_of(limited);
  limited.resource().set_limit(0);
  EXPECT_THROW(limited([] {}), Rejected);
}

TEST_F(Lanes, APermitFromALaneGoesToAWaiter) {
  Limited limited(1);
  heat([&] { limited.resource().acquire().release(); });
  Permit permit = limited.resource().acquire();
  std::jthread waiter([&] { limited([] {}); });
  ASSERT_TRUE(eventually([&] { return limited.stats().waiting == 1; }));
  permit.release();
  waiter.join();
  EXPECT_EQ(limited.stats().in_use, 0);
}

TEST_F(Lanes, OpenAndCloseUnderCallersOnBothCores) {
  constexpr int kRounds = 20;
  Limited limited(3);
  Occupancy occupancy;
  std::atomic<std::uint64_t> calls{0};
  const auto call = [&] {
    limited([&] {
      occupancy.enter();
      ++calls;
      occupancy.leave();
    });
  };
  call();
  std::jthread other([&](const std::stop_token& stop) {
    move_to_core(1);
    while (!stop.stop_requested()) {
      call();
    }
  });
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t turn = 0; !is_in_lanes(*limited.site().gate); ++turn) {
      move_to_core(turn);
      for (int calls_here = 0; calls_here < kCallsInATurn; ++calls_here) {
        call();
      }
    }
    limited.resource().set_limit(1);
    EXPECT_EQ(limited([&] { return occupancy.inside(); }), 0);
    ++calls;
    limited.resource().set_limit(3);
  }
  other = {};
  EXPECT_EQ(limited.stats().admitted, calls);
  EXPECT_EQ(limited.stats().in_use, 0);
}

TEST_F(Lanes, CloseWhenOneCoreIsLeft) {
  Limited limited(3);
  std::uint64_t calls = open_lanes_of(limited);
  for (int more = 0; more < 1'100'000; ++more) {
    limited([&] { ++calls; });
  }
  EXPECT_FALSE(is_in_lanes(*limited.site().gate));
  EXPECT_EQ(limited.stats().admitted, calls);
}

TEST_F(Lanes, ASemaphoreKeepsItsCountAndLeavesNoneToTheNext) {
  const auto use = [this](Semaphore& semaphore) {
    heat([&] {
      semaphore.acquire();
      semaphore.release();
    });
  };
  {
    Semaphore first(5);
    use(first);
    EXPECT_EQ(first.available(), 5);
    use(first);
  }
  Semaphore second(2);
  use(second);
  EXPECT_EQ(second.available(), 2);
}

}  // namespace
}  // namespace vt::test
