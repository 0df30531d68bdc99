#pragma once

#include <algorithm>
#include <functional>
#include <queue>
#include <vector>

namespace vt::test {

// A downstream that serves so many calls at once, and queues the rest in order. Times are seconds.
class ServerPool {
 public:
  void set_capacity(int capacity, double now) {
    while (std::ssize(free_at_) < capacity) {
      free_at_.push(now);
    }
    while (std::ssize(free_at_) > capacity) {
      free_at_.pop();
    }
  }

  // When a call that arrives now would start to be served.
  double next_start(double now) const { return std::max(now, free_at_.top()); }

  // Takes a call, and returns when it will end.
  double serve(double now, double service_time) {
    const double end = next_start(now) + service_time;
    free_at_.pop();
    free_at_.push(end);
    return end;
  }

 private:
  std::priority_queue<double, std::vector<double>, std::greater<>> free_at_;
};

}  // namespace vt::test
