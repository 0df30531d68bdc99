// For calls that have no form that does not block. Once the descriptor is ready, another thread or
// process may still get there first, so the call is made on a thread that can afford to block.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "hooks/descriptors.hpp"
#include "hooks/offload.hpp"
#include "hooks/parking_lot.hpp"

namespace vt::detail::hooks {

// The right to such a thread, for one direction of one descriptor. Without it every waiter would
// take a thread for the same event. Two descriptors that share a slot may let one more through.
class Turn {
 public:
  explicit Turn(const BlockingCall& call)
      : fd_(call.fd()),
        name_(name_of(call)),
        slot_(slots[name_ % slots.size()]),
        is_ours_(slot_.exchange(name_) != name_) {}
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  ~Turn() {
    if (is_ours_) {
      slot_.compare_exchange_strong(name_, 0);
      unpark(key_of_descriptor(fd_), 1);
    }
  }

  bool is_ours() const { return is_ours_; }

 private:
  // With the process in it, a turn that was taken before a fork means nothing in the child.
  static std::uint64_t name_of(const BlockingCall& call) {
    const auto process = static_cast<std::uint64_t>(call.fiber().carrier.crew().process());
    return process << 32 | static_cast<std::uint64_t>(call.fd()) << 1 |
           (call.events() == POLLIN ? 0U : 1U);
  }

  constinit static inline std::array<std::atomic<std::uint64_t>, 256> slots{};

  int fd_;
  std::uint64_t name_;
  std::atomic<std::uint64_t>& slot_;
  bool is_ours_;
};

// An attempt for BlockingCall::repeat.
template <class Call>
auto offload_if_ready(BlockingCall& call, Call as_given) -> decltype(as_given()) {
  if (!call.is_ready()) {
    return fail(EAGAIN);
  }
  const Turn turn(call);
  return turn.is_ours() && call.is_ready() ? offload(call.fiber(), as_given) : fail(EAGAIN);
}

}  // namespace vt::detail::hooks
