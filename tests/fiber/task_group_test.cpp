#include <atomic>
#include <memory>
#include <stdexcept>
#include <string>

#include "fiber/fixture.hpp"
#include "support/captured_log.hpp"
#include "support/eventually.hpp"
#include "support/limited.hpp"

namespace vt::test {
namespace {

using namespace std::chrono_literals;

using Groups = OnCarriers;
INSTANTIATE_TEST_SUITE_P(Carriers, Groups, carrier_counts());

// A task that is counted for as long as any copy of it exists outside the submitter.
class CountedTask {
 public:
  explicit CountedTask(Occupancy& existing) : existing_(existing) {}
  CountedTask(const CountedTask& other) : existing_(other.existing_), is_copy_(true) {
    existing_.enter();
  }
  ~CountedTask() {
    if (is_copy_) {
      existing_.leave();
    }
  }
  void operator()() const { yield(); }

 private:
  Occupancy& existing_;
  bool is_copy_ = false;
};

TEST_P(Groups, TheSubmitterWaitsBeforeATaskExists) {
  Occupancy existing;
  scheduler.run([&] {
    TaskGroup group(8);
    const CountedTask task(existing);
    for (int index = 0; index < 20'000; ++index) {
      group.spawn(task);
    }
    group.join();
    EXPECT_EQ(existing.inside(), 0);
    EXPECT_EQ(group.counts().succeeded, 20'000U);
  });
  EXPECT_LE(existing.peak(), 8);
}

TEST_P(Groups, AFailedSpawnReturnsItsSlot) {
  struct Uncopyable {
    Uncopyable() = default;
    Uncopyable(const Uncopyable&) { throw std::length_error("copy"); }
    void operator()() const {}
  };
  TaskGroup group(scheduler, 1);
  const Uncopyable task;
  EXPECT_THROW(group.spawn(task), std::length_error);
  EXPECT_TRUE(group.spawn([] {}));
  group.join();
  EXPECT_EQ(group.counts().succeeded, 1U);
}

TEST_P(Groups, TheFirstErrorCancelsTheRestAndIsThrownByJoin) {
  Limited limited(1);
  const Permit held = limited.resource().acquire();
  scheduler.run([&] {
    TaskGroup group(3);
    group.spawn([] { sleep_for(1h); });
    group.spawn([&] { limited([] {}); });
    group.spawn([&] {
      EXPECT_TRUE(eventually([&] { return limited.stats().waiting == 1; }));
      throw std::range_error("first");
    });
    group.spawn([] { sleep_for(1h); });  // Waits for a slot until the group is cancelled.
    EXPECT_THROW(group.join(), std::range_error);
    EXPECT_FALSE(group.spawn([] {}));
    EXPECT_EQ(group.counts().failed, 1U);
    EXPECT_GE(group.counts().cancelled, 2U);
    EXPECT_EQ(group.counts().succeeded, 0U);
  });
  EXPECT_EQ(limited.stats().cancelled, 1U);
}

TEST_P(Groups, WhenKeepingGoingAFailureTouchesNoOtherTask) {
  TaskGroup group(scheduler, 16, TaskGroup::OnError::keep_going);
  for (int index = 0; index < 300; ++index) {
    group.spawn([index] {
      sleep_for(100us);
      if (index % 3 == 0) {
        throw std::runtime_error("item");
      }
    });
  }
  group.join();
  EXPECT_EQ(group.counts().succeeded, 200U);
  EXPECT_EQ(group.counts().failed, 100U);
  EXPECT_NE(group.first_error(), nullptr);
}

TEST_P(Groups, JoinGivesUpAtItsDeadlineAndCancellationReachesNestedGroups) {
  TaskGroup group(scheduler, 1);
  std::atomic<bool> sleeping{false};
  group.spawn([&] {
    TaskGroup inner(1);
    inner.spawn([&] {
      sleeping = true;
      run_blocking([] { sleep_for(std::chrono::hours::max()); });
    });
    inner.join();
  });
  ASSERT_TRUE(eventually([&] { return sleeping.load(); }));
  EXPECT_FALSE(group.join(1ms));
  EXPECT_FALSE(group.join(std::chrono::system_clock::now()));
  group.cancel();
  EXPECT_TRUE(group.join(1h));
  EXPECT_EQ(group.counts().cancelled, 1U);
}

TEST_P(Groups, LeavingByAnExceptionCancelsAndAnUnjoinedErrorIsLogged) {
  const CapturedLog log;
  const auto leave_early = [] {
    TaskGroup group(1);
    group.spawn([] { sleep_for(1h); });
    throw std::range_error("submitter");
  };
  EXPECT_THROW(scheduler.run(leave_early), std::range_error);
  TaskGroup(scheduler, 1).spawn([] { throw std::runtime_error("unseen"); });
  EXPECT_TRUE(log.mentions("unseen"));
}

TEST_P(Groups, TasksShareScopedValuesThatOutliveTheirScope) {
  static const ScopedValue<std::shared_ptr<int>> request;
  static const ScopedValue<std::string> user;
  const auto token = std::make_shared<int>(1);
  Semaphore unbound(0);
  scheduler.run([&] {
    TaskGroup group(10);
    user.run("ann", [&] {
      const auto scope = request.bind(token);
      for (int index = 0; index < 10; ++index) {
        group.spawn([&, original = &request.get(), index] {
          const auto shadow = user.bind(std::to_string(index));
          unbound.acquire();
          EXPECT_EQ(&request.get(), original);
          EXPECT_EQ(user.get(), std::to_string(index));
        });
      }
      EXPECT_EQ(user.get(), "ann");
    });
    EXPECT_FALSE(request.is_bound());
    EXPECT_THROW(user.get(), std::logic_error);
    EXPECT_EQ(token.use_count(), 2);
    unbound.release(10);
    group.join();
  });
  EXPECT_EQ(token.use_count(), 1);
  user.run("thread", [&] { EXPECT_EQ(scheduler.run([] { return user.get(); }), "thread"); });
}

}  // namespace
}  // namespace vt::test
