// pthread read-write locks, and so std::shared_mutex.
#include <pthread.h>

#include "carrier.hpp"
#include "hooks/contend.hpp"
#include "hooks/libc.hpp"
#include "hooks/who_parks.hpp"

namespace vt::detail::hooks {
namespace {

Key readers_of(const pthread_rwlock_t* lock) {
  return key_of(lock);
}

Key writers_of(const pthread_rwlock_t* lock) {
  return key_of(lock) + 1;
}

int read_lock(Fiber& fiber, pthread_rwlock_t* lock, Until until) {
  const auto attempt = [lock] { return VT_LIBC(pthread_rwlock_tryrdlock)(lock); };
  const int result = attempt();
  // A lock that prefers writers can also open to readers when a waiting thread gives up.
  const bool unseen = lock->__data.__shared != 0 || lock->__data.__flags != 0;
  return result != EBUSY ? result : contend(fiber, readers_of(lock), until, unseen, attempt);
}

int write_lock(Fiber& fiber, pthread_rwlock_t* lock, Until until) {
  const auto attempt = [lock] { return VT_LIBC(pthread_rwlock_trywrlock)(lock); };
  const int result = attempt();
  const bool unseen = lock->__data.__shared != 0;
  return result != EBUSY ? result : contend(fiber, writers_of(lock), until, unseen, attempt);
}

}  // namespace

// These two never wait. They are here so that the attempts above can go to what lies below the
// hooks: a sanitizer that lies above them would otherwise see each lock taken twice.
VT_HOOK int pthread_rwlock_tryrdlock(pthread_rwlock_t* lock) noexcept {
  return VT_LIBC(pthread_rwlock_tryrdlock)(lock);
}

VT_HOOK int pthread_rwlock_trywrlock(pthread_rwlock_t* lock) noexcept {
  return VT_LIBC(pthread_rwlock_trywrlock)(lock);
}

VT_HOOK int pthread_rwlock_rdlock(pthread_rwlock_t* lock) noexcept {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? read_lock(*fiber, lock, {}) : VT_LIBC(pthread_rwlock_rdlock)(lock);
}

VT_HOOK int pthread_rwlock_timedrdlock(pthread_rwlock_t* lock, const timespec* time) noexcept {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? read_lock(*fiber, lock, {CLOCK_REALTIME, time})
                          : VT_LIBC(pthread_rwlock_timedrdlock)(lock, time);
}

VT_HOOK int pthread_rwlock_clockrdlock(pthread_rwlock_t* lock, clockid_t clock,
                                       const timespec* time) noexcept {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr && is_wall_or_steady(clock)
             ? read_lock(*fiber, lock, {clock, time})
             : VT_LIBC(pthread_rwlock_clockrdlock)(lock, clock, time);
}

VT_HOOK int pthread_rwlock_wrlock(pthread_rwlock_t* lock) noexcept {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? write_lock(*fiber, lock, {}) : VT_LIBC(pthread_rwlock_wrlock)(lock);
}

VT_HOOK int pthread_rwlock_timedwrlock(pthread_rwlock_t* lock, const timespec* time) noexcept {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? write_lock(*fiber, lock, {CLOCK_REALTIME, time})
                          : VT_LIBC(pthread_rwlock_timedwrlock)(lock, time);
}

VT_HOOK int pthread_rwlock_clockwrlock(pthread_rwlock_t* lock, clockid_t clock,
                                       const timespec* time) noexcept {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr && is_wall_or_steady(clock)
             ? write_lock(*fiber, lock, {clock, time})
             : VT_LIBC(pthread_rwlock_clockwrlock)(lock, clock, time);
}

// As with a mutex, the unlocker steps aside for a fiber that has already lost a turn.
VT_HOOK int pthread_rwlock_unlock(pthread_rwlock_t* lock) noexcept {
  const int result = VT_LIBC(pthread_rwlock_unlock)(lock);
  const Woken writer = unpark(writers_of(lock), 1);
  const Woken readers = unpark(readers_of(lock), kEveryone);
  if (writer.one_had_lost_a_turn || readers.one_had_lost_a_turn) [[unlikely]] {
    if (Fiber* fiber = parkable_fiber()) {
      fiber->carrier.yield(*fiber);
    }
  }
  return result;
}

}  // namespace vt::detail::hooks
