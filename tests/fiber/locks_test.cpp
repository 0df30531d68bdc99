// Standard synchronisation, held or awaited across a park, with plain threads taking part.
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <latch>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <vector>

#include "fiber/fixture.hpp"
#include "support/eventually.hpp"
#include "support/limited.hpp"

namespace vt::test {
namespace {

using namespace std::chrono_literals;

constexpr int kFibers = 40;
constexpr int kThreads = 3;
constexpr int kEveryone = kFibers + kThreads;

void park() {
  std::this_thread::sleep_for(20us);
}

class Locks : public OnCarriers {
 protected:
  void on_fibers_and_threads(const std::function<void()>& body) {
    std::array<std::jthread, kThreads> threads;
    scheduler.run([&] {
      for (int index = 0; index < kFibers; ++index) {
        spawn(body);
      }
      yield();
      for (std::jthread& thread : threads) {
        thread = std::jthread(body);
      }
    });
  }

  void while_inside(const std::function<void()>& body = park) {
    occupancy.enter();
    body();
    occupancy.leave();
  }

  Occupancy occupancy;
};

INSTANTIATE_TEST_SUITE_P(Carriers, Locks, carrier_counts());

TEST_P(Locks, AMutexExcludes) {
  std::mutex mutex;
  int count = 0;
  on_fibers_and_threads([&] {
    for (int round = 0; round < 500; ++round) {
      const std::lock_guard lock(mutex);
      while_inside([&] { ++count % 100 == 0 ? park() : void(); });
    }
  });
  EXPECT_EQ(occupancy.peak(), 1);
  EXPECT_EQ(count, 500 * kEveryone);
}

TEST_P(Locks, ARecursiveMutexKeepsOutASiblingFiber) {
  std::recursive_mutex mutex;
  on_fibers_and_threads([&] {
    const std::lock_guard outer(mutex);
    while_inside([&] {
      park();
      const std::lock_guard inner(mutex);
      park();
    });
  });
  EXPECT_EQ(occupancy.peak(), 1);
}

TEST_P(Locks, AnErrorCheckingMutexKnowsItsFiber) {
  pthread_mutex_t mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
  on_fibers_and_threads([&] {
    EXPECT_EQ(pthread_mutex_lock(&mutex), 0);
    while_inside();
    EXPECT_EQ(pthread_mutex_lock(&mutex), EDEADLK);
    EXPECT_EQ(pthread_mutex_unlock(&mutex), 0);
  });
  EXPECT_EQ(occupancy.peak(), 1);
}

TEST_P(Locks, AFiberThatRelocksAtOnceDoesNotStarveAnother) {
  std::mutex mutex;
  bool done = false;
  scheduler.run([&] {
    std::unique_lock lock(mutex);
    spawn([&] {
      const std::lock_guard other(mutex);
      done = true;
    });
    while (!done) {
      park();
      lock.unlock();
      lock.lock();
    }
  });
  EXPECT_TRUE(done);
}

TEST_P(Locks, ASharedMutexAdmitsManyReadersOrOneWriter) {
  std::shared_mutex mutex;
  std::latch all_reading(kEveryone);
  on_fibers_and_threads([&] {
    for (int round = 0; round < 4; ++round) {
      {
        const std::shared_lock lock(mutex);
        EXPECT_EQ(occupancy.inside(), 0);
        round == 0 ? all_reading.arrive_and_wait() : park();
      }
      const std::lock_guard lock(mutex);
      while_inside();
    }
  });
  EXPECT_EQ(occupancy.peak(), 1);
}

TEST_P(Locks, TimedWaitsEndWhenTheirTimeIsUp) {
  std::timed_mutex timed;
  std::shared_timed_mutex shared;
  const std::scoped_lock held(timed, shared);
  std::promise<void> never;
  const std::shared_future<void> future = never.get_future();
  sem_t empty;
  sem_init(&empty, 0, 0);
  std::mutex mutex;
  std::condition_variable condition;
  on_fibers_and_threads([&] {
    const auto start = std::chrono::steady_clock::now();
    EXPECT_FALSE(timed.try_lock_for(1ms));
    EXPECT_FALSE(timed.try_lock_until(std::chrono::system_clock::now() + 1ms));
    EXPECT_FALSE(shared.try_lock_for(1ms));
    EXPECT_FALSE(shared.try_lock_shared_for(1ms));
    EXPECT_EQ(future.wait_for(1ms), std::future_status::timeout);
    std::unique_lock lock(mutex);
    EXPECT_FALSE(condition.wait_for(lock, 1ms, [] { return false; }));
    EXPECT_FALSE(
        condition.wait_until(lock, std::chrono::system_clock::now() + 1ms, [] { return false; }));
    EXPECT_GE(std::chrono::steady_clock::now() - start, 7ms);
    const timespec past{1, 0};
    EXPECT_EQ(sem_timedwait(&empty, &past), -1);
    EXPECT_EQ(errno, ETIMEDOUT);
  });
}

TEST_P(Locks, AHandWrittenConnectionPoolWorks) {
  std::mutex mutex;
  std::condition_variable returned;
  std::vector<int> idle{1, 2, 3};
  on_fibers_and_threads([&] {
    for (int round = 0; round < 20; ++round) {
      std::unique_lock lock(mutex);
      returned.wait(lock, [&] { return !idle.empty(); });
      const int connection = idle.back();
      idle.pop_back();
      lock.unlock();
      while_inside();
      lock.lock();
      idle.push_back(connection);
      returned.notify_one();
    }
  });
  EXPECT_LE(occupancy.peak(), 3);
  EXPECT_EQ(idle.size(), 3U);
}

// The feared bug: glibc unlocks the mutex inside pthread_cond_wait, and no fiber is told.
TEST_P(Locks, AFiberGetsTheMutexThatAThreadGaveUpToWait) {
  std::mutex mutex;
  std::condition_variable changed;
  bool ready = false;
  std::unique_lock lock(mutex);
  scheduler.spawn([&] {
    const std::lock_guard other(mutex);
    ready = true;
    changed.notify_all();
  });
  ASSERT_TRUE(eventually([&] { return scheduler.stats().parked == 1; }));
  changed.wait(lock, [&] { return ready; });
  lock.unlock();
  scheduler.run([] {});
}

TEST_P(Locks, FuturesCarryValuesBetweenFibersAndThreads) {
  scheduler.run([] {
    std::promise<int> from_fiber;
    auto doubled = std::async(std::launch::async, [future = from_fiber.get_future()]() mutable {
      return 2 * future.get();
    });
    std::promise<int> from_sibling;
    auto future = from_sibling.get_future();
    spawn([first = std::move(from_sibling), second = std::move(from_fiber)]() mutable {
      park();
      first.set_value(1);
      park();
      second.set_value(21);
    });
    EXPECT_EQ(future.get(), 1);
    EXPECT_EQ(doubled.get(), 42);
  });
}

TEST_P(Locks, APosixSemaphoreLimits) {
  sem_t semaphore;
  sem_init(&semaphore, 0, 2);
  on_fibers_and_threads([&] {
    for (int round = 0; round < 10; ++round) {
      EXPECT_EQ(sem_wait(&semaphore), 0);
      while_inside();
      sem_post(&semaphore);
    }
  });
  EXPECT_LE(occupancy.peak(), 2);
}

TEST_P(Locks, ASemaphorePostedByAnotherProcessIsSeen) {
  auto* semaphore = static_cast<sem_t*>(
      mmap(nullptr, sizeof(sem_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  sem_init(semaphore, 1, 0);
  scheduler.spawn([semaphore] { EXPECT_EQ(sem_wait(semaphore), 0); });
  ASSERT_TRUE(eventually([&] { return scheduler.stats().parked == 1; }));
  const pid_t child = fork();
  if (child == 0) {
    _exit(sem_post(semaphore));
  }
  scheduler.run([] {});
  EXPECT_EQ(waitpid(child, nullptr, 0), child);
  munmap(semaphore, sizeof(sem_t));
}

template <int kWhich>
int slow_static(std::atomic<int>& runs) {
  static const int value = (park(), ++runs);
  return value;
}

TEST_P(Locks, AStaticIsInitialisedOnceThoughItsInitialiserParks) {
  std::atomic<int> runs{0};
  auto* const fresh = GetParam() == 1   ? slow_static<1>
                      : GetParam() == 2 ? slow_static<2>
                                        : slow_static<8>;
  on_fibers_and_threads([&] { EXPECT_EQ(fresh(runs), 1); });
  EXPECT_LE(runs, 1);
}

TEST_P(Locks, CallOnceGoesToTheNextCallerWhenOneThrows) {
  std::once_flag once;
  std::atomic<int> runs{0};
  std::atomic<int> failures{0};
  on_fibers_and_threads([&] {
    try {
      std::call_once(once, [&] {
        while_inside();
        if (++runs < 3) {
          throw std::runtime_error("not yet");
        }
      });
    } catch (const std::runtime_error&) {
      ++failures;
    }
  });
  EXPECT_EQ(runs, 3);
  EXPECT_EQ(failures, 2);
  EXPECT_EQ(occupancy.peak(), 1);
}

}  // namespace
}  // namespace vt::test
