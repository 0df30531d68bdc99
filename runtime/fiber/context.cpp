#include "context.hpp"

#include <cxxabi.h>

#include <cerrno>

// Weak, so that one build of this library serves programs with and without sanitizers.
// NOLINTBEGIN(bugprone-reserved-identifier)
#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom,
                                                  std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom,
                                                   std::size_t* old_size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, std::size_t size);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier)

namespace vt::detail {
namespace {

bool has_asan() {
  return __sanitizer_start_switch_fiber != nullptr;
}

bool has_tsan() {
  return __tsan_switch_to_fiber != nullptr;
}

}  // namespace

Switcher::Switcher()
    : exceptions_(reinterpret_cast<ExceptionState*>(abi::__cxa_get_globals())),
      errno_(&errno),
      sanitized_(has_asan() || has_tsan()) {
  if (has_tsan()) {
    home_.sanitizer_fiber = __tsan_get_current_fiber();
  }
}

void Switcher::prepare(Context& context, char* top, Entry entry) {
  context.saved = boost::context::detail::make_fcontext(
      top, static_cast<std::size_t>(top - context.stack.bottom), entry);
  if (has_tsan()) {
    context.sanitizer_fiber = __tsan_create_fiber(0);
  }
}

void Switcher::discard(Context& context) {
  if (has_tsan()) {
    __tsan_destroy_fiber(context.sanitizer_fiber);
  }
  if (has_asan()) {
    __asan_unpoison_memory_region(context.stack.bottom, context.stack.size);
  }
}

// Not instrumented: it returns as a different fiber from the one that called it.
__attribute__((no_sanitize("thread"))) void Switcher::tell_sanitizers(void** fake_stack,
                                                                      Context& to) {
  if (has_asan()) {
    __sanitizer_start_switch_fiber(fake_stack, to.stack.bottom, to.stack.size);
  } else {
    __tsan_switch_to_fiber(to.sanitizer_fiber, 0);
  }
}

void Switcher::tell_sanitizers_of_arrival(void* fake_stack, Context& previous) {
  if (!has_asan()) {
    return;
  }
  const void* bottom = nullptr;
  std::size_t size = 0;
  __sanitizer_finish_switch_fiber(fake_stack, &bottom, &size);
  if (&previous == &home_) {
    home_.stack = {static_cast<char*>(const_cast<void*>(bottom)), size};
  }
}

}  // namespace vt::detail
