// What code built with _FORTIFY_SOURCE calls in place of the plain functions. glibc declares these
// only to such code. Each hook leaves a call that fails the check to glibc, which aborts.
#pragma once

#include <poll.h>
#include <sys/socket.h>

#include <csignal>

#include "hooks/libc.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier)
VT_HOOK ssize_t __read_chk(int fd, void* buffer, size_t size, size_t room);
VT_HOOK ssize_t __recv_chk(int fd, void* buffer, size_t size, size_t room, int flags);
VT_HOOK ssize_t __recvfrom_chk(int fd, void* buffer, size_t size, size_t room, int flags,
                               sockaddr* address, socklen_t* address_size);
VT_HOOK int __poll_chk(pollfd* descriptors, nfds_t count, int timeout, size_t room);
VT_HOOK int __ppoll_chk(pollfd* descriptors, nfds_t count, const timespec* timeout,
                        const sigset_t* mask, size_t room);
// NOLINTEND(bugprone-reserved-identifier)
