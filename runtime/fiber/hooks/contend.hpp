// Taking a libc lock on a fiber: try it, and while it is busy, park until it is released.
#pragma once

#include <cerrno>

#include "hooks/parking_lot.hpp"
#include "hooks/time.hpp"

namespace vt::detail::hooks {

// An absolute time from a timed lock's caller. It is looked at only if the lock is busy.
struct Until {
  clockid_t clock = CLOCK_MONOTONIC;
  const timespec* time = nullptr;  // Null means never.

  bool is_valid() const {
    return time == nullptr || (is_wall_or_steady(clock) && has_valid_fraction(*time));
  }
};

// Calls `attempt` until it gives something other than EBUSY, and returns that, or ETIMEDOUT.
// `shared` says that another process may release the lock, which wakes nobody here.
template <class Attempt>
int contend(Fiber& fiber, Key key, Until until, bool shared, Attempt attempt) {
  if (!until.is_valid()) {
    return EINVAL;
  }
  const Deadline deadline = deadline_at(until.clock, until.time);
  Backoff backoff;
  for (bool lost_a_turn = false;;) {
    Signal released(fiber);
    Parking parking(key, released, lost_a_turn);
    const bool must_poll = shared || bucket_of(key).unseen_unlocks.load() != 0;
    if (const int result = attempt(); result != EBUSY) {
      if (released.abandon()) {
        unpark(key, 1);  // That wake was somebody else's chance.
      }
      return result;
    }
    lost_a_turn = released.wait(must_poll ? backoff.next(deadline) : deadline) || lost_a_turn;
    parking.leave();
    if (const int result = attempt(); result != EBUSY) {
      return result;
    }
    if (has_passed(deadline)) {
      if (must_poll) {
        unpark(key, 1);  // The next in line has to take over the polling.
      }
      return ETIMEDOUT;
    }
  }
}

}  // namespace vt::detail::hooks
