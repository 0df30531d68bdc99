#pragma once

#include <atomic>
#include <vt/detail/caller.hpp>

namespace vt::detail {

// One wait that several things may try to end. Only the first wakes the caller.
class Signal {
 public:
  explicit Signal(Caller& caller) : caller_(caller) {}

  Caller& caller() const { return caller_; }

  // If this returns true, its caller owes the wake.
  bool claim() noexcept { return !ended_.exchange(true, std::memory_order_acq_rel); }

  void raise() noexcept {
    if (claim()) {
      caller_.wake();
    }
  }

  // Returns whether it was raised before the deadline. Call it, or abandon(), exactly once.
  bool wait(Deadline deadline) noexcept { return caller_.park(deadline) || abandon(); }

  // Ends the wait from the caller's side. Returns whether it was raised first.
  bool abandon() noexcept { return !claim() && caller_.park(kNever); }

 private:
  Caller& caller_;
  std::atomic<bool> ended_{false};
};

}  // namespace vt::detail
