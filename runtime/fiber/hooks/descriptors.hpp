// Waiting for descriptors. Nothing is remembered about one between calls: its flags and timeouts
// are asked of the kernel when a call would block.
#pragma once

#include <poll.h>

#include <span>

#include "fiber.hpp"

namespace vt::detail::hooks {

// Parks until one of `descriptors` may be ready, is closed, or the deadline passes. The caller must
// look again. Returns false if one was closed, since its number may now mean something else.
bool wait_for_any(Fiber& fiber, std::span<const pollfd> descriptors, Deadline deadline);

// An integer option at level SOL_SOCKET, or 0 if `fd` is no socket.
int socket_option(int fd, int option);

// The waiting that one blocking call does on one descriptor.
class BlockingCall {
 public:
  // `events` is POLLIN or POLLOUT.
  BlockingCall(Fiber& fiber, int fd, short events) : fiber_(fiber), wanted_{fd, events, 0} {}

  // Whether the descriptor is open, and in blocking mode.
  bool may_block();

  // Whether the call would go ahead now, or fail.
  bool is_ready() const;

  // When the socket's timeout, if it has one, runs out. It is counted from the first time of
  // asking.
  Deadline deadline();

  // Returns 0 when it is worth trying again, or else the errno that the call should fail with.
  int wait();

 private:
  Fiber& fiber_;
  pollfd wanted_;
  bool known_to_block_ = false;
  Deadline deadline_{};
};

}  // namespace vt::detail::hooks
