// Sleeps. A signal does not end one early on a fiber, so there is never time left to report.
#include <sched.h>
#include <unistd.h>

#include <ctime>

#include "carrier.hpp"
#include "hooks/libc.hpp"
#include "hooks/time.hpp"
#include "hooks/who_parks.hpp"

namespace vt::detail::hooks {

VT_HOOK unsigned sleep(unsigned seconds) {
  Fiber* fiber = parkable_fiber();
  if (fiber == nullptr) {
    return VT_LIBC(sleep)(seconds);
  }
  fiber->park(deadline_after(seconds * kNanosecondsPerSecond));
  return 0;
}

VT_HOOK int usleep(useconds_t microseconds) {
  Fiber* fiber = parkable_fiber();
  if (fiber == nullptr) {
    return VT_LIBC(usleep)(microseconds);
  }
  fiber->park(deadline_after(microseconds * 1000LL));
  return 0;
}

VT_HOOK int nanosleep(const timespec* time, timespec* left) {
  Fiber* fiber = parkable_fiber();
  if (fiber == nullptr || time == nullptr || !is_valid_duration(*time)) {
    return VT_LIBC(nanosleep)(time, left);
  }
  fiber->park(deadline_in(time));
  return 0;
}

VT_HOOK int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  Fiber* fiber = parkable_fiber();
  const bool tells_time = is_wall_or_steady(clock) || clock == CLOCK_BOOTTIME || clock == CLOCK_TAI;
  if (fiber == nullptr || !tells_time || time == nullptr || !is_valid_duration(*time)) {
    return VT_LIBC(clock_nanosleep)(clock, flags, time, left);
  }
  if ((flags & TIMER_ABSTIME) == 0) {
    fiber->park(deadline_in(time));
  } else if (clock == CLOCK_MONOTONIC) {
    fiber->park(deadline_at(clock, time));
  } else {
    // These clocks can be set, or run on while the system is suspended.
    do {
      fiber->park(std::min(deadline_at(clock, time), Clock::now() + std::chrono::seconds(1)));
    } while (!has_passed(deadline_at(clock, time)));
  }
  return 0;
}

// A loop that yields is waiting for someone, who may be a fiber of the same carrier or a thread
// that needs this core.
VT_HOOK int sched_yield() noexcept {
  if (Fiber* fiber = parkable_fiber(); fiber != nullptr && fiber->carrier.yield(*fiber)) {
    return 0;
  }
  return VT_LIBC(sched_yield)();
}

}  // namespace vt::detail::hooks
