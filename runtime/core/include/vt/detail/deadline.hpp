#pragma once

#include <chrono>
#include <vt/woven.hpp>

namespace vt::detail {

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;

inline constexpr Deadline kNever = Deadline::max();

// `timeout` is a woven::timeout(). A sum too large to represent is kNever.
constexpr Deadline deadline_after(Deadline start, long long timeout) {
  const std::chrono::nanoseconds wait(timeout);
  return wait >= kNever - start ? kNever : start + wait;
}

// Reads the clock only if the wait has an end.
inline Deadline deadline_after(long long timeout) {
  return timeout == woven::kForever ? kNever : deadline_after(Clock::now(), timeout);
}

// The woven::timeout() that ends at `time`, on any clock. The subtraction is in floating point so
// that time_point::max() and min() do not overflow.
template <class AnyClock, class Duration>
long long timeout_until(const std::chrono::time_point<AnyClock, Duration>& time) {
  using Exact = std::chrono::duration<long double, std::nano>;
  return woven::timeout(Exact(time.time_since_epoch()) - Exact(AnyClock::now().time_since_epoch()));
}

}  // namespace vt::detail
