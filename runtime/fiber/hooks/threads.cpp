// Waiting for another thread: pthread_once (std::call_once) and pthread_join (std::async's future).
#include <dlfcn.h>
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

// Never through a sanitizer that lies above the hooks, which would see the thread joined twice.
int try_join(pthread_t thread, void** result) {
  void* next = dlsym(VTLIMIT_STATIC != 0 ? RTLD_DEFAULT : RTLD_NEXT, "pthread_tryjoin_np");
  return reinterpret_cast<decltype(&pthread_tryjoin_np)>(next)(thread, result);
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

// Only the kernel announces the end of a thread, so a fiber has to poll.
VT_HOOK int pthread_join(pthread_t thread, void** result) {
  Fiber* fiber = parkable_fiber();
  if (fiber == nullptr || pthread_equal(thread, pthread_self()) != 0) {
    return VT_LIBC(pthread_join)(thread, result);
  }
  for (Backoff backoff;; fiber->park(backoff.next(kNever))) {
    if (const int error = try_join(thread, result); error != EBUSY) {
      return error;
    }
  }
}

}  // namespace vt::detail::hooks
