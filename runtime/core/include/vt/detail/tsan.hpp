// Tells ThreadSanitizer of orderings that it cannot see.
//
// A program built with -fsanitize=thread links the same uninstrumented libraries as any other, so
// their atomics are hidden from the sanitizer. Wherever one orders users' code, or memory that the
// libraries allocate, release() goes before the write and acquire() after the read. Without the
// sanitizer each is one predicted branch. In instrumented code they are nothing, so that a build of
// the runtime itself has its real atomics checked.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __tsan_acquire(void* address);
[[gnu::weak, gnu::visibility("default")]] void __tsan_release(void* address);
}
// NOLINTEND(bugprone-reserved-identifier)

#if defined(__SANITIZE_THREAD__)
#define VT_TSAN_INSTRUMENTED
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define VT_TSAN_INSTRUMENTED
#endif
#endif

namespace vt::detail::tsan {

// Whether the process has the sanitizer's runtime.
[[gnu::always_inline]] inline bool is_running() noexcept {
  return __builtin_expect(&__tsan_acquire != nullptr, 0);
}

// Whether it has, and cannot see the calling code.
[[gnu::always_inline]] inline bool needs_telling() noexcept {
#ifdef VT_TSAN_INSTRUMENTED
  return false;
#else
  return is_running();
#endif
}

[[gnu::always_inline]] inline void release(const void* address) noexcept {
  if (needs_telling()) {
    __tsan_release(const_cast<void*>(address));
  }
}

[[gnu::always_inline]] inline void acquire(const void* address) noexcept {
  if (needs_telling()) {
    __tsan_acquire(const_cast<void*>(address));
  }
}

}  // namespace vt::detail::tsan
