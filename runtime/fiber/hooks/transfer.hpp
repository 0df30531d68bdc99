// A blocking read or write, made of attempts that do not block.
#pragma once

#include <sys/socket.h>
#include <sys/uio.h>

#include "fiber.hpp"

namespace vt::detail::hooks {

// As recvmsg and sendmsg.
ssize_t receive_message(Fiber& fiber, int fd, msghdr& message, int flags);
ssize_t send_message(Fiber& fiber, int fd, const msghdr& message, int flags);

// As readv and writev, on any kind of descriptor.
ssize_t read_parts(Fiber& fiber, int fd, const iovec* parts, int count);
ssize_t write_parts(Fiber& fiber, int fd, const iovec* parts, int count);

}  // namespace vt::detail::hooks
