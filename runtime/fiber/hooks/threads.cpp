// Waiting for another thread: pthread_once (std::call_once) and pthread_join (std::async's future).
#include <pthread.h>

#include <mutex>

#include "hooks/contend.hpp"
#include "hooks/libc.hpp"
#include "hooks/who_parks.hpp"

namespace vt::detail::hooks {
namespace {

// Of glibc's pthread_once_t.
constexpr int kRunningBit = 1;
constexpr int kDoneBit = 2;

bool has_bit(const pthread_once_t* once, int bit) {
  return (__atomic_load_n(once, __ATOMIC_ACQUIRE) & bit) != 0;
}

// Passes the wake down the line, however the initialiser ends.
class WakeNext {
 public:
  explicit WakeNext(Key key) : key_(key) {}
  WakeNext(const WakeNext&) = delete;
  WakeNext& operator=(const WakeNext&) = delete;
  ~WakeNext() {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    unpark(key_, 1);
  }

 private:
  Key key_;
};

void wait_for_initialiser(Fiber& fiber, pthread_once_t* once) {
  // std::call_once hands over its function in two thread-locals, which other fibers will overwrite.
  void* const callable = std::__once_callable;
  void (*const call)() = std::__once_call;
  contend(fiber, key_of(once), {}, false,
          [once] { return has_bit(once, kRunningBit) ? EBUSY : 0; });
  std::__once_callable = callable;
  std::__once_call = call;
}

// Only the kernel announces the end of a thread. pthread_tryjoin_np would not do for the looks: of
// a thread that cannot be joined, it says only that it is busy.
int join_on_fiber(Fiber& fiber, pthread_t thread, void** result, Until until) {
  int error = 0;
  look_until(fiber, deadline_at(until.clock, until.time), [&] {
    error = VT_LIBC(pthread_timedjoin_np)(thread, result, &kNoTime);
    return error != ETIMEDOUT;
  });
  return error;
}

}  // namespace

VT_HOOK int pthread_once(pthread_once_t* once, void (*initialise)()) {
  // ThreadSanitizer has a pthread_once of its own, whose bits mean other things.
  if (has_bit(once, kDoneBit) || tsan::is_running()) [[likely]] {
    return VT_LIBC(pthread_once)(once, initialise);
  }
  const WakeNext wake_next(key_of(once));
  if (Fiber* fiber = parkable_fiber(); fiber != nullptr && has_bit(once, kRunningBit)) {
    wait_for_initialiser(*fiber, once);
  }
  return VT_LIBC(pthread_once)(once, initialise);
}

VT_HOOK int pthread_join(pthread_t thread, void** result) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? join_on_fiber(*fiber, thread, result, {})
                          : VT_LIBC(pthread_join)(thread, result);
}

VT_HOOK int pthread_timedjoin_np(pthread_t thread, void** result, const timespec* time) {
  Fiber* fiber = parkable_fiber();
  const Until until{CLOCK_REALTIME, time};
  return fiber != nullptr && until.is_valid() ? join_on_fiber(*fiber, thread, result, until)
                                              : VT_LIBC(pthread_timedjoin_np)(thread, result, time);
}

VT_HOOK int pthread_clockjoin_np(pthread_t thread, void** result, clockid_t clock,
                                 const timespec* time) {
  Fiber* fiber = parkable_fiber();
  const Until until{clock, time};
  return fiber != nullptr && until.is_valid()
             ? join_on_fiber(*fiber, thread, result, until)
             : VT_LIBC(pthread_clockjoin_np)(thread, result, clock, time);
}

}  // namespace vt::detail::hooks
