#pragma once

#include <atomic>
#include <csignal>
#include <thread>

#include "job.hpp"

namespace refresh {

// A thread that shows a job's progress, and stops the job on Ctrl-C or SIGTERM. A second signal
// ends the program at once. Make it before any other thread, so that signals come to it alone.
class Watcher {
 public:
  explicit Watcher(Job& job);
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() { finish(); }

  // Ends the thread. Returns the signal that stopped the job, or 0.
  int finish();

 private:
  void watch();
  void on_signal(int number);

  Job& job_;
  sigset_t signals_{};
  int stopped_by_ = 0;
  std::atomic<bool> finished_{false};
  std::thread thread_;
};

}  // namespace refresh
