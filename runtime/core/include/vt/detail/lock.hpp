#pragma once

#include <atomic>
#include <vt/detail/futex.hpp>
#include <vt/detail/tsan.hpp>

namespace vt::detail {

// A four-byte mutex for critical sections of a few instructions. It blocks the whole thread, so its
// holder must not park, call users' code, or take a std::mutex (which parks on a fiber).
class Lock {
 public:
  void lock() noexcept {
    if (!try_lock()) {
      lock_contended();
      tsan::acquire(this);
    }
  }

  bool try_lock() noexcept {
    int expected = kFree;
    if (!state_.compare_exchange_strong(expected, kHeld, std::memory_order_acquire)) {
      return false;
    }
    tsan::acquire(this);
    return true;
  }

  void unlock() noexcept {
    tsan::release(this);
    if (state_.exchange(kFree, std::memory_order_release) == kHeldWithSleepers) {
      futex_wake(state_);
    }
  }

 private:
  static constexpr int kFree = 0;
  static constexpr int kHeld = 1;
  static constexpr int kHeldWithSleepers = 2;
  static constexpr int kSpins = 200;

  [[gnu::noinline]] void lock_contended() noexcept {
    for (int spin = 0; spin < kSpins; ++spin) {
      __builtin_ia32_pause();
      if (state_.load(std::memory_order_relaxed) == kFree && try_lock()) {
        return;
      }
    }
    while (state_.exchange(kHeldWithSleepers, std::memory_order_acquire) != kFree) {
      futex_wait(state_, kHeldWithSleepers);
    }
  }

  std::atomic<int> state_{kFree};
};

}  // namespace vt::detail
