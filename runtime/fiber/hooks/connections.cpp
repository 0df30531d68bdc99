// accept and connect, which have no flag for "do not block this once".
#include <fcntl.h>
#include <sys/socket.h>

#include "hooks/descriptors.hpp"
#include "hooks/errno_result.hpp"
#include "hooks/libc.hpp"
#include "hooks/offload.hpp"
#include "hooks/time.hpp"
#include "hooks/who_parks.hpp"

namespace vt::detail::hooks {
namespace {

// Another thread or process may take the connection first, and the listener's flags are theirs too.
// So once one is waiting, the accept itself is made on a thread that can afford to block.
int accept_on_fiber(Fiber& fiber, int fd, sockaddr* address, socklen_t* size, int flags) {
  const auto as_given = [=] { return VT_LIBC(accept4)(fd, address, size, flags); };
  BlockingCall call(fiber, fd, POLLIN);
  const bool flags_are_valid = (flags & ~(SOCK_NONBLOCK | SOCK_CLOEXEC)) == 0;
  if (!flags_are_valid || !call.may_block() || socket_option(fd, SO_ACCEPTCONN) == 0) {
    return as_given();
  }
  // One fiber at a time, or every acceptor would take a thread for the same connection.
  static std::array<std::mutex, 16> turns;
  for (;;) {
    if (call.is_ready()) {
      const std::lock_guard turn(turns[static_cast<std::size_t>(fd) % turns.size()]);
      if (call.is_ready()) {
        return offload(fiber, as_given);
      }
    }
    if (const int error = call.wait(); error != 0) {
      return fail(error);
    }
  }
}

// A socket that is connecting is not in use by anyone else, so its flags can be changed for a
// moment.
int start_connecting(int fd, const sockaddr* address, socklen_t size) {
  const int flags = fcntl(fd, F_GETFL);
  fcntl(fd, F_SETFL, flags | O_NONBLOCK);
  const int error = VT_LIBC(connect)(fd, address, size) == 0 ? 0 : errno;
  fcntl(fd, F_SETFL, flags);
  return error;
}

// Returns an errno.
int connect_on_fiber(Fiber& fiber, BlockingCall& call, int fd, const sockaddr* address,
                     socklen_t size) {
  int error = start_connecting(fd, address, size);
  // A Unix listener's backlog is full, and nothing tells when it has room.
  for (Backoff backoff; error == EAGAIN && address->sa_family == AF_UNIX;) {
    if (has_passed(call.deadline())) {
      return EAGAIN;
    }
    fiber.park(backoff.next(call.deadline()));
    error = start_connecting(fd, address, size);
  }
  if (error != EINPROGRESS && error != EALREADY) {
    return error;
  }
  while (!call.is_ready()) {
    if (const int failure = call.wait(); failure != 0) {
      return failure == EAGAIN ? error : failure;
    }
  }
  // Asking again collects the outcome, and leaves the socket as a blocking connect would.
  error = start_connecting(fd, address, size);
  return error == EISCONN ? 0 : error;
}

}  // namespace

VT_HOOK int accept(int fd, sockaddr* address, socklen_t* size) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? accept_on_fiber(*fiber, fd, address, size, 0)
                          : VT_LIBC(accept)(fd, address, size);
}

VT_HOOK int accept4(int fd, sockaddr* address, socklen_t* size, int flags) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? accept_on_fiber(*fiber, fd, address, size, flags)
                          : VT_LIBC(accept4)(fd, address, size, flags);
}

VT_HOOK int connect(int fd, const sockaddr* address, socklen_t size) {
  Fiber* fiber = parkable_fiber();
  if (fiber == nullptr) {
    return VT_LIBC(connect)(fd, address, size);
  }
  return keeping_errno([&] {
    BlockingCall call(*fiber, fd, POLLOUT);
    if (!call.may_block()) {
      return VT_LIBC(connect)(fd, address, size);
    }
    const int error = connect_on_fiber(*fiber, call, fd, address, size);
    return error == 0 ? 0 : fail(error);
  });
}

}  // namespace vt::detail::hooks
