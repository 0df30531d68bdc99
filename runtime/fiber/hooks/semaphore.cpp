// POSIX semaphores.
#include <semaphore.h>

#include <cstdint>
#include <cstring>

#include "hooks/contend.hpp"
#include "hooks/errno_result.hpp"
#include "hooks/libc.hpp"
#include "hooks/who_parks.hpp"

namespace vt::detail::hooks {
namespace {

// glibc follows the 64-bit count with a futex flag, which is zero for a process's own semaphore.
bool is_shared(const sem_t* semaphore) {
  int flag = 0;
  std::memcpy(&flag, semaphore->__size + sizeof(std::uint64_t), sizeof flag);
  return flag != 0;
}

int wait_on_fiber(Fiber& fiber, sem_t* semaphore, Until until) {
  return keeping_errno([&] {
    const auto attempt = [semaphore] { return sem_trywait(semaphore) == 0 ? 0 : EBUSY; };
    if (until.is_valid() && attempt() == 0) {
      return 0;
    }
    const int error = contend(fiber, key_of(semaphore), until, is_shared(semaphore), attempt);
    return error == 0 ? 0 : fail(error);
  });
}

}  // namespace

VT_HOOK int sem_wait(sem_t* semaphore) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? wait_on_fiber(*fiber, semaphore, {}) : VT_LIBC(sem_wait)(semaphore);
}

VT_HOOK int sem_timedwait(sem_t* semaphore, const timespec* time) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? wait_on_fiber(*fiber, semaphore, {CLOCK_REALTIME, time})
                          : VT_LIBC(sem_timedwait)(semaphore, time);
}

VT_HOOK int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* time) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? wait_on_fiber(*fiber, semaphore, {clock, time})
                          : VT_LIBC(sem_clockwait)(semaphore, clock, time);
}

VT_HOOK int sem_post(sem_t* semaphore) noexcept {
  const int result = VT_LIBC(sem_post)(semaphore);
  unpark(key_of(semaphore), 1, Wake::kFromSignalHandler);
  return result;
}

}  // namespace vt::detail::hooks
