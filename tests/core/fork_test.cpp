// The child of a fork, made while other threads hold permits, wait for them, and hold locks.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <latch>
#include <memory>
#include <thread>
#include <vector>
#include <vt/control.hpp>
#include <vt/vt.hpp>

#include "support/eventually.hpp"
#include "support/limited.hpp"

namespace vt::test {
namespace {

// A child that hangs is ended by this.
constexpr unsigned kHangSeconds = 60;

pid_t fork_with_alarm() {
  const pid_t child = fork();
  if (child == 0) {
    alarm(kHangSeconds);
  }
  return child;
}

// In the child, exits with what `measure` gives. In the parent, returns that.
template <class Measure>
int outcome_of(pid_t child, Measure measure) {
  if (child == 0) {
    _exit(measure());
  }
  int status = 0;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int free_permits(const Limited& limited) {
  std::vector<Permit> permits;
  while (Permit permit = limited.resource().try_acquire()) {
    permits.push_back(std::move(permit));
  }
  return static_cast<int>(permits.size());
}

// Threads that are inside `limited`, or waiting for it, until this is destroyed.
class Crowd {
 public:
  Crowd(Limited& limited, int size) {
    for (int thread = 0; thread < size; ++thread) {
      threads_.emplace_back([this, &limited] { limited([this] { done_.wait(); }); });
    }
  }
  Crowd(const Crowd&) = delete;
  Crowd& operator=(const Crowd&) = delete;
  ~Crowd() { done_.count_down(); }

 private:
  std::latch done_{1};
  std::vector<std::jthread> threads_;
};

TEST(Fork, OtherThreadsPermitsAreFreeInTheChildAndHeldInTheParent) {
  // More resources than ThreadSanitizer lets a thread hold mutexes.
  for (int others = 0; others < 100; ++others) {
    define_resource(unique_name(), 1);
  }
  Limited limited(2);
  const Crowd crowd(limited, 4);
  ASSERT_TRUE(eventually([&] { return limited.stats().waiting == 2; }));
  EXPECT_EQ(outcome_of(fork_with_alarm(), [&] { return free_permits(limited); }), 2);
  EXPECT_EQ(free_permits(limited), 0);
}

TEST(Fork, TheForkingThreadKeepsItsPermitUntilItReturns) {
  Limited outer(1);
  Limited limited(2);
  int free_inside = 0;
  const pid_t child = outer([&] {
    return limited([&] {
      auto crowd = std::make_unique<Crowd>(limited, 2);
      EXPECT_TRUE(eventually([&] { return limited.stats().waiting == 1; }));
      const pid_t forked = limited(fork_with_alarm);
      if (forked == 0) {
        free_inside = free_permits(limited) + free_permits(outer);
        // Its threads cannot be joined here.
        [[maybe_unused]] const Crowd* abandoned = crowd.release();
      }
      return forked;
    });
  });
  const auto measure = [&] {
    return 10 * free_inside + free_permits(limited) + free_permits(outer);
  };
  EXPECT_EQ(outcome_of(child, measure), 13);
}

TEST(Fork, APermitObjectStaysHeldAndAFullResourceSaysWhy) {
  Limited limited(2);
  Permit permit = limited.resource().acquire();
  const Crowd crowd(limited, 2);
  ASSERT_TRUE(eventually([&] { return limited.stats().waiting == 1; }));
  const auto measure = [&] {
    bool told = false;
    set_log_sink([&](LogLevel, std::string_view text) {
      told = told || text.find("this process was forked") != std::string_view::npos;
    });
    permit.release();
    const int count = free_permits(limited);
    return told ? count : 99;
  };
  EXPECT_EQ(outcome_of(fork_with_alarm(), measure), 1);
}

TEST(Fork, ASemaphoreGivesNoPermitToAThreadThatIsGone) {
  Semaphore semaphore(0);
  const std::jthread waiter([&] { semaphore.acquire(); });
  EXPECT_TRUE(eventually([&] { return semaphore.waiting() == 1; }));
  const auto measure = [&] {
    semaphore.release();
    return semaphore.available();
  };
  EXPECT_EQ(outcome_of(fork_with_alarm(), measure), 1);
  semaphore.release();
}

TEST(Fork, NoLockIsLeftHeldInTheChild) {
  Limited limited(1);
  const auto use_every_lock = [&] {
    limited([] {});
    limited.resource().set_limit(1);
    set_observer(nullptr);
    control::readings();
    set_log_sink(nullptr);
    return Semaphore(1).available() + limited.stats().limit;
  };
  const auto busy = [&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      use_every_lock();
    }
  };
  const std::jthread first(busy);
  const std::jthread second(busy);
  for (int round = 0; round < 100; ++round) {
    ASSERT_EQ(outcome_of(fork_with_alarm(), use_every_lock), 2);
  }
}

}  // namespace
}  // namespace vt::test
