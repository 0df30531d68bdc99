// Which calls park.
//
// Some libraries keep per-thread state across a wait, which a second fiber on the same thread would
// corrupt: allocators, Abseil's mutex, gRPC. Calls that come from those block the carrier instead.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "fiber.hpp"

namespace vt::detail::hooks {

extern constinit std::atomic<std::size_t> unparkable_library_count;

bool is_in_unparkable_library(const void* address) noexcept;

// Looks through the libraries that are loaded now.
void find_libraries_that_must_not_park();

// For use in a hook itself: the calling fiber, or null if the call should go straight to libc.
[[gnu::always_inline]] inline Fiber* parkable_fiber() noexcept {
  Fiber* fiber = current_fiber;
  if (fiber != nullptr && unparkable_library_count.load(std::memory_order_relaxed) != 0 &&
      is_in_unparkable_library(__builtin_return_address(0))) [[unlikely]] {
    return nullptr;
  }
  return fiber;
}

}  // namespace vt::detail::hooks
