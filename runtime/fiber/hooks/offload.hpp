#pragma once

#include <cerrno>
#include <exception>

#include "crew.hpp"

namespace vt::detail::hooks {

// Makes a libc call that has no non-blocking form on another thread, while the fiber parks. Returns
// its result and its errno. If no thread can be had, the call is made here. The threads are few, so
// nothing that waits on a peer for as long as the peer likes belongs here.
template <class Call>
auto offload(Fiber& fiber, Call call) {
  decltype(call()) result{};
  int error = errno;
  Task task = Task::of(
      [&] {
        errno = error;
        result = call();
        error = errno;
      },
      {});
  try {
    fiber.carrier.crew().hook_pool.run(fiber, task);
  } catch (const std::exception&) {
    task.finish(true);
  }
  errno = error;
  return result;
}

}  // namespace vt::detail::hooks
