#pragma once

#include <stdexcept>
#include <vt/detail/caller.hpp>

#if __cplusplus >= 202002L
#include <stop_token>
#include <utility>
#endif

namespace vt {

// Thrown by a sleep, or a task group's join, that was cancelled. A cancelled wait for a permit
// throws vt::Rejected.
class VT_API Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

// Whether the running fiber or thread has been asked to stop, by a CancelScope or its task group.
VT_API bool stop_requested();

#if __cplusplus >= 202002L

// While it lives, a stop request on `token` ends this fiber's or thread's waits for permits,
// including those of annotated functions. It replaces any outer token, so an empty one shields
// clean-up code from cancellation.
class CancelScope {
 public:
  explicit CancelScope(std::stop_token token)
      : token_(std::move(token)),
        caller_(detail::current_caller()),
        outer_(std::exchange(caller_.stop_token, &token_)) {}
  CancelScope(const CancelScope&) = delete;
  CancelScope& operator=(const CancelScope&) = delete;
  ~CancelScope() { caller_.stop_token = outer_; }

 private:
  std::stop_token token_;
  detail::Caller& caller_;
  const void* outer_;
};

namespace detail {

inline const std::stop_token* stop_token_of(const Caller& caller) {
  return static_cast<const std::stop_token*>(caller.stop_token);
}

}  // namespace detail

#endif

}  // namespace vt
