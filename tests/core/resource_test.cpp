#include <gtest/gtest.h>

#include <atomic>
#include <optional>
#include <thread>
#include <vector>
#include <vt/control.hpp>
#include <vt/vt.hpp>

#include "support/captured_log.hpp"
#include "support/eventually.hpp"
#include "support/limited.hpp"

namespace vt::test {
namespace {

using namespace std::chrono_literals;

template <class Body>
std::vector<std::jthread> start_threads(int count, Body body) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) {
    threads.emplace_back(body);
  }
  return threads;
}

template <class Call>
std::optional<Rejected> rejection_of(Call call) {
  try {
    call();
  } catch (const Rejected& rejected) {
    return rejected;
  }
  return std::nullopt;
}

// Takes every permit that is free.
std::vector<Permit> drain(Resource& resource) {
  std::vector<Permit> permits;
  while (Permit permit = resource.try_acquire()) {
    permits.push_back(std::move(permit));
  }
  return permits;
}

TEST(Resource, AHundredThreadsOnAColdResourceOfFourPeakAtFour) {
  Limited limited(4);
  Occupancy occupancy;
  Semaphore start(0);
  Semaphore finish(0);
  auto threads = start_threads(100, [&] {
    start.acquire();
    limited([&] {
      occupancy.enter();
      finish.acquire();
      occupancy.leave();
    });
  });
  ASSERT_TRUE(eventually([&] { return start.waiting() == 100; }));
  EXPECT_EQ(find_resource(limited.name()), nullptr);
  start.release(100);
  ASSERT_TRUE(eventually([&] { return finish.waiting() == 4 && limited.stats().waiting == 96; }));
  EXPECT_EQ(limited.stats().in_use, 4);
  finish.release(100);
  threads.clear();
  EXPECT_EQ(occupancy.peak(), 4);
  EXPECT_EQ(find_resource(limited.name())->stats().admitted, 100U);
}

TEST(Resource, AfterEightWaitersTimeOutAllEightPermitsAreBack) {
  Limited limited(8, woven::timeout(20));
  std::vector<Permit> held = drain(limited.resource());
  start_threads(8, [&] {
    const auto rejected = rejection_of([&] { limited([] { ADD_FAILURE() << "the body ran"; }); });
    ASSERT_TRUE(rejected);
    EXPECT_EQ(rejected->resource(), limited.name());
    EXPECT_EQ(rejected->limit(), 8);
    EXPECT_EQ(rejected->reason(), Reason::timeout);
    EXPECT_GE(rejected->waited(), 20ms);
  });
  held.clear();
  EXPECT_EQ(limited.stats().admitted, 8U);
  EXPECT_EQ(drain(limited.resource()).size(), 8U);
}

TEST(Resource, AThrowingBodyReleases) {
  Limited limited(1, woven::kNoWait);
  for (int call = 0; call < 3; ++call) {
    EXPECT_THROW(limited([] { throw std::logic_error("body"); }), std::logic_error);
  }
  EXPECT_EQ(limited.stats().in_use, 0);
  EXPECT_EQ(limited.stats().admitted, 3U);
}

TEST(Resource, ResizingUnderLoadNeverBlocks) {
  Limited limited(10);
  Semaphore finish(0);
  auto threads = start_threads(60, [&] { limited([&] { finish.acquire(); }); });
  const auto settles_at = [&](int inside, int waiting) {
    return eventually([&] {
      const Stats stats = limited.stats();
      return finish.waiting() == inside && stats.in_use == inside && stats.waiting == waiting;
    });
  };
  EXPECT_TRUE(settles_at(10, 50));
  limited.resource().set_limit(2);
  EXPECT_TRUE(settles_at(10, 50));
  finish.release(10);
  EXPECT_TRUE(settles_at(2, 48));
  limited.resource().set_limit(20);
  EXPECT_TRUE(settles_at(20, 30));
  limited.resource().set_limit(0);
  finish.release(20);
  EXPECT_TRUE(settles_at(0, 30));
  limited.resource().set_limit(10);
  finish.release(30);
  threads.clear();
  EXPECT_EQ(drain(limited.resource()).size(), 10U);
}

TEST(Resource, AFullQueueRejectsAtOnce) {
  Limited limited(1);
  limited.resource().set_max_waiting(2);
  Permit held = limited.resource().acquire();
  auto threads = start_threads(2, [&] { limited([] {}); });
  ASSERT_TRUE(eventually([&] { return limited.stats().waiting == 2; }));
  EXPECT_EQ(rejection_of([&] { limited([] {}); }).value().reason(), Reason::queue_full);
  held.release();
  threads.clear();
  EXPECT_EQ(limited.stats().queue_full, 1U);
  EXPECT_EQ(limited.stats().admitted, 3U);
}

// The feared bug: callers on their way to be turned down look like holders, and starve the queue.
TEST(Resource, AStormOfRejectionsDoesNotStopAdmissions) {
  const CapturedLog log;
  Limited limited(1);
  limited.resource().set_max_waiting(1);
  Occupancy occupancy;
  std::atomic<std::uint64_t> admitted{0};
  std::atomic<std::uint64_t> rejected{0};
  start_threads(8, [&] {
    while (admitted < 2000) {
      const woven::Guard guard(limited.site(), woven::OnRejection::kReport);
      if (guard.rejected()) {
        ++rejected;
        continue;
      }
      occupancy.enter();
      ++admitted;
      occupancy.leave();
    }
  });
  EXPECT_EQ(occupancy.peak(), 1);
  EXPECT_EQ(limited.stats().admitted, admitted);
  EXPECT_EQ(limited.stats().rejected, rejected);
}

TEST(Resource, EveryRejectionOfAFallbackIsCountedAndDescribed) {
  const CapturedLog log;
  Limited limited(1, woven::kNoWait);
  Permit held = limited.resource().acquire();
  for (int call = 0; call < 3; ++call) {
    const woven::Guard guard(limited.site(), woven::OnRejection::kReport);
    ASSERT_TRUE(guard.rejected());
    EXPECT_EQ(guard.rejection().resource(), limited.name());
    EXPECT_EQ(guard.rejection().reason(), Reason::timeout);
  }
  EXPECT_EQ(limited.stats().timed_out, 3U);
  held.release();
  const woven::Guard outer(limited.site(), woven::OnRejection::kReport);
  EXPECT_FALSE(limited.resource().try_acquire());
  const woven::Guard nested(limited.site(), woven::OnRejection::kReport);
  EXPECT_FALSE(outer.rejected() || nested.rejected());
}

TEST(Resource, AStopTokenCancelsAWait) {
  Limited limited(1);
  const Permit held = limited.resource().acquire(no_wait);
  std::jthread direct([&](const std::stop_token& stop) {
    const auto rejected = rejection_of([&] { (void)limited.resource().acquire(1h, stop); });
    EXPECT_EQ(rejected.value().reason(), Reason::cancelled);
  });
  std::jthread annotated([&](const std::stop_token& stop) {
    const CancelScope scope(stop);
    EXPECT_EQ(rejection_of([&] { limited([] {}); }).value().reason(), Reason::cancelled);
  });
  ASSERT_TRUE(eventually([&] { return limited.stats().waiting == 2; }));
  direct.request_stop();
  annotated.request_stop();
  EXPECT_TRUE(eventually([&] { return limited.stats().cancelled == 2; }));
}

TEST(Resource, ANoexceptFunctionWaitsWhateverTheSettings) {
  Limited limited(1);
  control::Settings settings;
  settings.timeout = 1ms;
  settings.max_waiting = 0;
  control::set_settings(limited.name(), settings);
  Permit held = limited.resource().acquire();
  std::stop_source cancelled;
  cancelled.request_stop();
  std::jthread caller([&] {
    const CancelScope scope(cancelled.get_token());
    const woven::Guard guard(limited.site(), woven::OnRejection::kNever);
    EXPECT_FALSE(guard.rejected());
  });
  ASSERT_TRUE(eventually([&] { return limited.stats().waiting == 1; }));
  EXPECT_THROW(limited([] {}), Rejected);
  held.release();
  caller.join();
  EXPECT_EQ(limited.stats().admitted, 2U);
}

TEST(Resource, APermitMovesBetweenThreads) {
  Resource& resource = define_resource(unique_name(), 2);
  Permit first = resource.acquire();
  Permit second = resource.acquire(10);
  first = std::move(second);
  EXPECT_EQ(resource.stats().in_use, 1);
  std::jthread([permit = std::move(first)] { EXPECT_TRUE(permit); }).join();
  EXPECT_EQ(resource.stats().in_use, 0);
}

TEST(Resource, OfTwoValuesTheSmallerWinsAndIsLogged) {
  const CapturedLog log;
  Limited large(5);
  Limited small(3, woven::kForever, large.name());
  large([] {});
  small([] {});
  EXPECT_EQ(find_resource(large.name())->stats().limit, 3);
  EXPECT_TRUE(log.mentions("has the limit 5, but test::limited gives it 3"));
}

TEST(Resource, RejectionsAreLoggedOnceWithTheNameKeptAsText) {
  const CapturedLog log;
  Limited limited(1, woven::kNoWait, unique_name() + "\"\n订单");
  const Permit held = limited.resource().acquire();
  for (int call = 0; call < 100; ++call) {
    EXPECT_THROW(limited([] {}), Rejected);
  }
  EXPECT_EQ(log.lines().size(), 1U);
  EXPECT_TRUE(log.mentions("\\\"\\x0a订单\" (limit 1): timeout"));
}

TEST(Resource, BadArgumentsAreRefused) {
  EXPECT_THROW(define_resource("", 1), std::invalid_argument);
  EXPECT_THROW(define_resource(unique_name(), 0), std::invalid_argument);
  EXPECT_THROW(define_resource(unique_name(), 1).set_limit(-1), std::invalid_argument);
  EXPECT_THROW(define_resource(unique_name(), 1).set_max_waiting(-1), std::invalid_argument);
}

TEST(Resource, TheCountOfAdmissionsOutgrowsItsHalfOfTheWord) {
  Limited limited(1);
  limited([] {});
  std::uint64_t expected = 1;
  for (int round = 0; round < 10; ++round) {
    constexpr std::uint64_t kSkipped = (1U << 30) - 1;
    limited.site().gate->word += kSkipped << 32;  // As if that many calls had come and gone.
    for (int call = 0; call < 3; ++call) {
      limited([] {});
    }
    expected += kSkipped + 3;
    ASSERT_EQ(limited.stats().admitted, expected);
  }
}

}  // namespace
}  // namespace vt::test
