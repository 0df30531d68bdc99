#pragma once

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>

// Stands in for a remote server. It knows nothing of vtlimit, and counts its own concurrency.
class Downstream {
 public:
  explicit Downstream(std::chrono::milliseconds latency) : latency_(latency) {}

  void serve() {
    change_load(+1);
    std::this_thread::sleep_for(latency_);  // On a fiber this parks, like any blocking call.
    change_load(-1);
  }

  int peak() const {
    const std::lock_guard lock(mutex_);
    return peak_;
  }

 private:
  void change_load(int change) {
    const std::lock_guard lock(mutex_);
    load_ += change;
    peak_ = std::max(peak_, load_);
  }

  const std::chrono::milliseconds latency_;
  mutable std::mutex mutex_;
  int load_ = 0;
  int peak_ = 0;
};
