// What a carrier does when it has nothing to run.
#include <algorithm>

#include "carrier.hpp"
#include "crew.hpp"

namespace vt::detail {
namespace {

// Sleeping and being woken costs about this much, so a carrier that is usually woken sooner spins.
constexpr std::chrono::microseconds kSpin(25);

// About two microseconds, which lets another carrier's wakes gather into a batch.
constexpr int kPausesBetweenLooks = 96;

// How often to try again for a stack that the system refused.
constexpr std::chrono::milliseconds kStackRetry(20);

}  // namespace

void Carrier::idle() noexcept {
  if (live() == 0) {
    crew_.notify_if_done();
  }
  const Deadline start = Clock::now();
  if (worth_spinning_ && spin(start)) {
    return;
  }
  Deadline deadline = std::min(timers_.earliest(), pool_.trim(start));
  if (!can_start()) {
    deadline = std::min(deadline, start + kStackRetry);
  } else if (balancer_.steal(start)) {
    return;
  }
  sleep(start, deadline);

  const Deadline end = Clock::now();
  worth_spinning_ = inbox.has_fibers() && end - start < 2 * kSpin;
  next_poll_ = end;
  retry_stacks();
}

bool Carrier::has_work() const noexcept {
  return ready_count_ != 0 || inbox.has_fibers() || tasks.size() != 0 ||
         timers_.earliest() <= Clock::now();
}

void Carrier::retry_stacks() noexcept {
  if (stack_error.load(std::memory_order_relaxed) != 0) {
    crew_.watchdog().report_held_back(stack_error.exchange(0, std::memory_order_relaxed));
  }
}

// Returns whether work arrived.
bool Carrier::spin(Deadline now) noexcept {
  const Deadline end = std::min(now + kSpin, timers_.earliest());
  do {
    spin_for(kPausesBetweenLooks);
    if (inbox.has_fibers()) {
      return true;
    }
  } while (Clock::now() < end);
  return false;
}

void Carrier::sleep(Deadline now, Deadline deadline) noexcept {
  const Inbox::Sleep how = reactor_.has_waiters() ? Inbox::kOnBell : Inbox::kOnFutex;
  if (!inbox.begin_sleep(how)) {
    return;
  }
  // Whoever adds a task or stops the crew looks for the mark afterwards, so look at those only now.
  if (can_start()) {
    deadline = tasks.size() != 0 ? now : std::min(deadline, balancer_.begin_sleep(now));
  }
  if (crew_.is_stopping()) {
    deadline = now;
  }
  if (how == Inbox::kOnBell) {
    reactor_.poll(now, deadline);
  } else if (deadline > now) {
    inbox.wait_on_futex(deadline);
  }
  inbox.end_sleep(how);
  reactor_.dispatch();
  balancer_.end_sleep();
  crew_.watchdog().rouse();
}

}  // namespace vt::detail
