#include <gtest/gtest.h>

#include <vt/fiber.hpp>
#include <vt/redis.hpp>

#include "redis/redis_server.hpp"
#include "support/limited.hpp"

namespace vt::test {
namespace {

using namespace std::chrono_literals;

TEST(ShareOnFibers, JoinsCallsAndLeavesWithoutBlockingTheCarrier) {
  const RedisServer redis;
  Limited limited(50);
  Occupancy occupancy;
  Scheduler scheduler({.carriers = 1});
  scheduler.run([&] {
    bool sibling_ran = false;
    TaskGroup group(100);
    group.spawn([&] { sibling_ran = true; });
    // Redis is new, so this waits for a lease.
    const SharedLimit shared = share_across_cluster(
        limited.name(), {.url = redis.url(), .permits = 5, .outage_permits = 5, .lease = 1s});
    EXPECT_TRUE(sibling_ran);

    for (int call = 0; call < 40; ++call) {
      group.spawn([&] {
        limited([&] {
          occupancy.enter();
          while (occupancy.peak() < 5) {
            sleep_for(1ms);
          }
          yield();
          occupancy.leave();
        });
      });
    }
    group.join();
  });
  EXPECT_EQ(occupancy.peak(), 5);
}

}  // namespace
}  // namespace vt::test
