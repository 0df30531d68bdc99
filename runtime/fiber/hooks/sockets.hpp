// A blocking receive or send, made of attempts with MSG_DONTWAIT.
#pragma once

#include <sys/socket.h>

#include "hooks/descriptors.hpp"

namespace vt::detail::hooks {

// As recvfrom and recvmsg.
ssize_t receive_from(Fiber& fiber, int fd, iovec part, int flags, sockaddr* address = nullptr,
                     socklen_t* address_size = nullptr);
ssize_t receive_message(Fiber& fiber, int fd, msghdr& message, int flags);

// As sendto and sendmsg.
ssize_t send_to(Fiber& fiber, int fd, const void* buffer, size_t size, int flags,
                const sockaddr* address = nullptr, socklen_t address_size = 0);
ssize_t send_message(Fiber& fiber, int fd, const msghdr& message, int flags);

// Whether the connection has been reset. A call that has already moved some bytes must then stop:
// a socket reports an error only once, and that is for the caller's next call to see.
bool is_reset(const BlockingCall& call);

}  // namespace vt::detail::hooks
