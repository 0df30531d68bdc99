#include "hooks/libc.hpp"

#include <dlfcn.h>
#include <gnu/lib-names.h>

#include <cerrno>
#include <stdexcept>
#include <string>

#include "hooks/parking_lot.hpp"
#include "hooks/who_parks.hpp"

namespace vt::detail::hooks {
namespace {

#define VT_NAME(name) #name,
constexpr std::array<const char*, kHookCount> kNames{VT_HOOKED_FUNCTIONS(VT_NAME)};

#define VT_INTERCEPTOR(name) "__interceptor_" #name,
constexpr std::array<const char*, kHookCount> kInterceptors{VT_HOOKED_FUNCTIONS(VT_INTERCEPTOR)};

void* find_next(Hook hook) {
  const auto index = static_cast<std::size_t>(hook);
  // In one executable with Clang's sanitizers, the hooks have displaced its interceptors. Where
  // ThreadSanitizer's come later, a lookup by version would pass over them.
  if (VTLIMIT_STATIC != 0 || tsan::is_running()) {
    void* const scope = VTLIMIT_STATIC != 0 ? RTLD_DEFAULT : RTLD_NEXT;
    if (void* interceptor = dlsym(scope, kInterceptors[index])) {
      return interceptor;
    }
  }
  // Before glibc 2.36, dlsym gives the obsolete version of these.
  const bool has_obsolete_twin = hook >= Hook::pthread_cond_wait &&
                                 hook <= Hook::pthread_cond_broadcast &&
                                 hook != Hook::pthread_cond_clockwait;
  return has_obsolete_twin ? dlvsym(RTLD_NEXT, kNames[index], "GLIBC_2.3.2")
                           : dlsym(RTLD_NEXT, kNames[index]);
}

[[noreturn]] void throw_unbound(const char* name) {
  throw std::runtime_error(
      std::string("vt::Scheduler: calls to ") + name +
      "() go straight to libc, so they would block a carrier where they should park a fiber. Link "
      "vtlimit::fiber into the executable itself (not only into a library that it uses or opens), "
      "ahead of libc, and do not hide its symbols with --exclude-libs or a version script");
}

}  // namespace

constinit std::array<std::atomic<void*>, kHookCount> next_functions{};

void* resolve(Hook hook) noexcept {
  const auto index = static_cast<std::size_t>(hook);
  const int error = errno;
  void* next = find_next(hook);
  if (next == nullptr) {
    next = dlsym(RTLD_DEFAULT, kNames[index]);  // libc comes before this library, not after.
  }
  errno = error;
  next_functions[index].store(next, std::memory_order_relaxed);
  return next;
}

void require_bound() {
  void* libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
  if (libc == nullptr) {
    throw std::runtime_error("vt::Scheduler: fibers need a dynamically linked glibc, to hook");
  }
  for (std::size_t index = 0; index < kHookCount; ++index) {
    const auto hook = static_cast<Hook>(index);
    if (dlsym(RTLD_DEFAULT, kNames[index]) == dlsym(libc, kNames[index]) ||
        find_next(hook) == nullptr) {
      throw_unbound(kNames[index]);
    }
    resolve(hook);  // Now, so that no signal handler or fiber has to.
  }
  find_libraries_that_must_not_park();
  prepare_parking_lot_for_fork();
}

}  // namespace vt::detail::hooks
