// Include this in one unit of a program that runs Boost.Fiber. From then on a fiber that waits for
// a permit lets its thread run other fibers, under whichever scheduling algorithm is installed.
#pragma once

#include <boost/fiber/context.hpp>
#include <boost/fiber/waker.hpp>
#include <optional>
#include <thread>
#include <utility>
#include <vt/detail/caller.hpp>

namespace vt::detail {

// A Boost fiber, be it a thread's main one. It lives in the fiber's own storage, and so follows it
// from thread to thread. It is its own clean-up function, which Boost keeps until all others have
// run: the destructor of a fiber_specific_ptr's value may still make a limited call.
class VT_API BoostFiberCaller final : public Caller,
                                      public boost::fibers::detail::fss_cleanup_function {
 public:
  // Null once the thread has destroyed its scheduler, on its way out.
  static Caller* find() {
    boost::fibers::context* fiber = boost::fibers::context::active();
    if (fiber == nullptr) {
      return nullptr;
    }
    auto* caller = static_cast<BoostFiberCaller*>(fiber->get_fss_data(&kStorageKey));
    if (caller == nullptr) {
      caller = new BoostFiberCaller;
      fiber->set_fss_data(&kStorageKey, ptr_t(caller), caller, false);
    }
    return caller;
  }

  bool park(Deadline deadline) noexcept override {
    boost::fibers::detail::spinlock_lock lock(lock_);
    if (!woken_) {
      boost::fibers::context* fiber = boost::fibers::context::active();
      waker_ = fiber->create_waker();
      if (deadline == kNever) {
        fiber->suspend(lock);
      } else {
        fiber->wait_until(deadline, lock, boost::fibers::waker(*waker_));
      }
      // Also keeps this fiber, and so its scheduler, alive until wake() has done with them.
      lock.lock();
      waker_.reset();
    }
    return std::exchange(woken_, false);
  }

  void wake() noexcept override {
    const boost::fibers::detail::spinlock_lock lock(lock_);
    woken_ = true;
    if (!waker_) {
      return;
    }
    if (boost::fibers::context::active() != nullptr) {
      waker_->wake();
    } else {
      // Boost wakes a fiber only from a thread that still has a scheduler.
      std::thread([this] { waker_->wake(); }).join();
    }
  }

  // The fiber is ending.
  void operator()(void* /*caller*/) override { clear_locals(); }

 private:
  static constexpr char kStorageKey = 0;

  boost::fibers::detail::spinlock lock_;  // Guards the rest.
  bool woken_ = false;
  std::optional<boost::fibers::waker> waker_;  // Set while parked.
};

// Asking for the caller makes this thread hand over now, if it has already made limited calls.
inline const bool kBoostFibersAreFound =
    (set_caller_finder(BoostFiberCaller::find), current_caller(), true);

}  // namespace vt::detail
