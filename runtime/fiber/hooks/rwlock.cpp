// pthread read-write locks, and so std::shared_mutex.
#include <pthread.h>

#include <atomic>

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

// glibc knows which thread is the writer. Which fiber is kept in the lock's padding.
unsigned long& writing_fiber(pthread_rwlock_t* lock) {
  return lock->__data.__pad2;
}

// So is the number of fibers that wait to write, if the lock puts them ahead of new readers.
std::atomic_ref<unsigned> preferred_writers(pthread_rwlock_t* lock) {
  return std::atomic_ref(lock->__data.__pad3);
}

bool is_process_shared(const pthread_rwlock_t* lock) {
  return lock->__data.__shared != 0;
}

bool prefers_writers(const pthread_rwlock_t* lock) {
  return lock->__data.__flags == PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP;
}

bool is_written_by(pthread_rwlock_t* lock, const Fiber& fiber) {
  return __atomic_load_n(&lock->__data.__cur_writer, __ATOMIC_RELAXED) == carrier_id() &&
         writing_fiber(lock) == key_of(&fiber);
}

int try_to_read(pthread_rwlock_t* lock) {
  return preferred_writers(lock) != 0 ? EBUSY : VT_LIBC(pthread_rwlock_tryrdlock)(lock);
}

int try_to_write(Fiber& fiber, pthread_rwlock_t* lock) {
  const int result = VT_LIBC(pthread_rwlock_trywrlock)(lock);
  if (result == 0) {
    writing_fiber(lock) = key_of(&fiber);
  }
  return result;
}

int read_lock(Fiber& fiber, pthread_rwlock_t* lock, Until until) {
  if (const int result = until.is_valid() ? try_to_read(lock) : EINVAL; result != EBUSY) {
    return result;
  }
  if (is_written_by(lock, fiber)) {
    return EDEADLK;
  }
  // A lock that prefers writers also opens to readers when a waiting writer gives up.
  return contend(fiber, readers_of(lock), until, is_process_shared(lock) || prefers_writers(lock),
                 [lock] { return try_to_read(lock); });
}

int write_lock(Fiber& fiber, pthread_rwlock_t* lock, Until until) {
  if (const int result = until.is_valid() ? try_to_write(fiber, lock) : EINVAL; result != EBUSY) {
    return result;
  }
  if (is_written_by(lock, fiber)) {
    return EDEADLK;
  }
  // A count that other processes read would outlive this one, if it were killed.
  const unsigned counted = prefers_writers(lock) && !is_process_shared(lock) ? 1 : 0;
  preferred_writers(lock) += counted;
  const int result = contend(fiber, writers_of(lock), until, is_process_shared(lock),
                             [&] { return try_to_write(fiber, lock); });
  preferred_writers(lock) -= counted;
  return result;
}

}  // namespace

VT_HOOK int pthread_rwlock_tryrdlock(pthread_rwlock_t* lock) noexcept {
  return parkable_fiber() != nullptr ? try_to_read(lock) : VT_LIBC(pthread_rwlock_tryrdlock)(lock);
}

VT_HOOK int pthread_rwlock_trywrlock(pthread_rwlock_t* lock) noexcept {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? try_to_write(*fiber, lock) : VT_LIBC(pthread_rwlock_trywrlock)(lock);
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
  return fiber != nullptr ? read_lock(*fiber, lock, {clock, time})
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
  return fiber != nullptr ? write_lock(*fiber, lock, {clock, time})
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
