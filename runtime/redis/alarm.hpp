// A word of memory that the kernel changes at a set time.
//
// A call must not be admitted on a lease that ended while the process was stopped. No thread of
// ours can say so in time, because callers resume when it does, and reading a clock costs several
// times as much as the rest of a call. So the kernel says it: an asynchronous poll (io_submit) of a
// timerfd completes in the timer's interrupt, and moves the tail of a ring that is mapped into the
// process, whether or not the process is running. A call compares that one word.
#pragma once

#include <chrono>

namespace vt::redis {

// CLOCK_BOOTTIME. Unlike std::chrono::steady_clock, it counts the time that the machine sleeps.
using BootTime = std::chrono::nanoseconds;
BootTime boot_time() noexcept;

// Its word stays readable, and its timer open, until the process ends.
class Alarm {
 public:
  Alarm();
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;

  const unsigned* word() const noexcept;

  // Returns a value that the word will not have after `time`. It may lose that value sooner; where
  // the kernel refuses asynchronous I/O, it never has it.
  unsigned set(BootTime time) noexcept;

  // For the child of a fork, which must not follow its parent's alarm: rings for good.
  void disown() noexcept;

 private:
  struct Ring;

  bool watch_timer() noexcept;

  int timer_;
  Ring* ring_ = nullptr;
  unsigned quiet_;
};

}  // namespace vt::redis
