#pragma once

#include <map>
#include <vt/detail/deadline.hpp>

namespace vt::detail {

// A deadline for a waiter that has no thread to sleep on. Alarms ring on a thread that runs no
// coroutine, so a busy one never delays them. Setting the latest deadline so far, as equal timeouts
// do, takes constant time, and so does clearing any; the rest is logarithmic.
class Alarm {
 public:
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;

  // Throws std::system_error if the thread cannot be started.
  void set_alarm(Deadline deadline);

  // Returns false if it is too late: ring() has been called, or is about to be.
  bool clear_alarm() noexcept;

 protected:
  Alarm() = default;
  ~Alarm() = default;

  virtual void ring() noexcept = 0;

 private:
  using Schedule = std::multimap<Deadline, Alarm*>;

  static Schedule& schedule();
  [[noreturn]] static void ring_forever();

  Schedule::iterator entry_;  // Null unless set. Guarded by the thread's lock.
};

}  // namespace vt::detail
