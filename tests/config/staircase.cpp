#include "staircase.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <mutex>
#include <thread>
#include <vector>

#include "support/eventually.hpp"

namespace vt::test {
namespace {

// Unlike Occupancy, its peak can start afresh while calls are inside.
class Downstream {
 public:
  void call() {
    add(1);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    add(-1);
    ++calls_;
  }

  void forget_peak() {
    const std::lock_guard lock(mutex_);
    peak_ = 0;
  }

  int peak() const { return peak_; }
  std::uint64_t calls() const { return calls_; }

 private:
  void add(int change) {
    const std::lock_guard lock(mutex_);
    inside_ += change;
    peak_ = std::max(peak_.load(), inside_);
  }

  std::mutex mutex_;
  int inside_ = 0;
  std::atomic<int> peak_{0};
  std::atomic<std::uint64_t> calls_{0};
};

}  // namespace

void expect_peak_to_follow(Limited& limited, const std::function<void(int)>& publish) {
  Downstream downstream;
  std::vector<std::jthread> callers(80);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        limited([&] { downstream.call(); });
      }
    });
  }
  for (const int limit : {30, 5, 60}) {
    publish(limit);
    ASSERT_TRUE(eventually([&] {
      const Stats stats = limited.stats();
      return stats.limit == limit && stats.in_use <= limit;
    }));
    downstream.forget_peak();
    const std::uint64_t enough = downstream.calls() + 200;
    EXPECT_TRUE(
        eventually([&] { return downstream.peak() >= limit && downstream.calls() >= enough; }));
    EXPECT_EQ(downstream.peak(), limit);
  }
  callers.clear();

  EXPECT_EQ(limited.stats().admitted, downstream.calls());
  std::vector<Permit> permits;
  while (Permit permit = limited.resource().try_acquire()) {
    permits.push_back(std::move(permit));
  }
  EXPECT_EQ(permits.size(), 60U);
}

}  // namespace vt::test
