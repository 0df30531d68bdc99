// The read and write families.
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include <climits>

#include "hooks/descriptors.hpp"
#include "hooks/fortified.hpp"
#include "hooks/libc.hpp"
#include "hooks/offload.hpp"
#include "hooks/transfer.hpp"
#include "hooks/who_parks.hpp"

namespace vt::detail::hooks {
namespace {

ssize_t read_buffer(Fiber& fiber, int fd, void* buffer, size_t size) {
  const iovec part{buffer, size};
  return read_parts(fiber, fd, &part, 1);
}

msghdr message_of(iovec& part, const sockaddr* address, socklen_t address_size) {
  msghdr message{};
  message.msg_name = const_cast<sockaddr*>(address);
  message.msg_namelen = address_size;
  message.msg_iov = &part;
  message.msg_iovlen = 1;
  return message;
}

ssize_t receive_from(Fiber& fiber, int fd, iovec part, int flags, sockaddr* address = nullptr,
                     socklen_t* address_size = nullptr) {
  const bool wants_address = address != nullptr && address_size != nullptr;
  msghdr message = message_of(part, address, wants_address ? *address_size : 0);
  const ssize_t result = receive_message(fiber, fd, message, flags);
  if (result >= 0 && wants_address) {
    *address_size = message.msg_namelen;
  }
  return result;
}

ssize_t send_to(Fiber& fiber, int fd, const void* buffer, size_t size, int flags,
                const sockaddr* address = nullptr, socklen_t address_size = 0) {
  iovec part{const_cast<void*>(buffer), size};
  return send_message(fiber, fd, message_of(part, address, address_size), flags);
}

// For the calls that move many things at once, and are too rare to take apart.
template <class Call>
auto offload_if_blocking(Fiber* fiber, int fd, short events, int flags, Call call) {
  if (fiber == nullptr || (flags & MSG_DONTWAIT) != 0) {
    return call();
  }
  BlockingCall blocking(*fiber, fd, events);
  if (!blocking.may_block()) {
    return call();
  }
  // Wait here first, so that an idle socket does not keep a thread.
  while (!blocking.is_ready()) {
    if (const int error = blocking.wait(); error != 0) {
      errno = error;
      return decltype(call()){-1};
    }
  }
  return offload(*fiber, call);
}

}  // namespace

VT_HOOK ssize_t read(int fd, void* buffer, size_t size) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr && size != 0 ? read_buffer(*fiber, fd, buffer, size)
                                       : VT_LIBC(read)(fd, buffer, size);
}

VT_HOOK ssize_t readv(int fd, const iovec* parts, int count) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? read_parts(*fiber, fd, parts, count) : VT_LIBC(readv)(fd, parts, count);
}

VT_HOOK ssize_t recv(int fd, void* buffer, size_t size, int flags) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? receive_from(*fiber, fd, {buffer, size}, flags)
                          : VT_LIBC(recv)(fd, buffer, size, flags);
}

VT_HOOK ssize_t recvfrom(int fd, void* buffer, size_t size, int flags, sockaddr* address,
                         socklen_t* address_size) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? receive_from(*fiber, fd, {buffer, size}, flags, address, address_size)
                          : VT_LIBC(recvfrom)(fd, buffer, size, flags, address, address_size);
}

VT_HOOK ssize_t recvmsg(int fd, msghdr* message, int flags) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr && message != nullptr ? receive_message(*fiber, fd, *message, flags)
                                                : VT_LIBC(recvmsg)(fd, message, flags);
}

VT_HOOK int recvmmsg(int fd, mmsghdr* messages, unsigned count, int flags, timespec* timeout) {
  const bool may_wait = count != 0 && (flags & (MSG_OOB | MSG_ERRQUEUE)) == 0;
  return offload_if_blocking(may_wait ? parkable_fiber() : nullptr, fd, POLLIN, flags, [=] {
    return VT_LIBC(recvmmsg)(fd, messages, count, flags, timeout);
  });
}

VT_HOOK ssize_t write(int fd, const void* buffer, size_t size) {
  Fiber* fiber = parkable_fiber();
  const iovec part{const_cast<void*>(buffer), size};
  return fiber != nullptr && size != 0 ? write_parts(*fiber, fd, &part, 1)
                                       : VT_LIBC(write)(fd, buffer, size);
}

VT_HOOK ssize_t writev(int fd, const iovec* parts, int count) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? write_parts(*fiber, fd, parts, count)
                          : VT_LIBC(writev)(fd, parts, count);
}

VT_HOOK ssize_t send(int fd, const void* buffer, size_t size, int flags) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? send_to(*fiber, fd, buffer, size, flags)
                          : VT_LIBC(send)(fd, buffer, size, flags);
}

VT_HOOK ssize_t sendto(int fd, const void* buffer, size_t size, int flags, const sockaddr* address,
                       socklen_t address_size) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr ? send_to(*fiber, fd, buffer, size, flags, address, address_size)
                          : VT_LIBC(sendto)(fd, buffer, size, flags, address, address_size);
}

VT_HOOK ssize_t sendmsg(int fd, const msghdr* message, int flags) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr && message != nullptr ? send_message(*fiber, fd, *message, flags)
                                                : VT_LIBC(sendmsg)(fd, message, flags);
}

VT_HOOK int sendmmsg(int fd, mmsghdr* messages, unsigned count, int flags) {
  return offload_if_blocking(parkable_fiber(), fd, POLLOUT, flags,
                             [=] { return VT_LIBC(sendmmsg)(fd, messages, count, flags); });
}

VT_HOOK ssize_t sendfile(int fd, int file, off_t* offset, size_t size) noexcept {
  return offload_if_blocking(parkable_fiber(), fd, POLLOUT, 0,
                             [=] { return VT_LIBC(sendfile)(fd, file, offset, size); });
}

VT_HOOK ssize_t sendfile64(int fd, int file, off64_t* offset, size_t size) noexcept {
  return offload_if_blocking(parkable_fiber(), fd, POLLOUT, 0,
                             [=] { return VT_LIBC(sendfile64)(fd, file, offset, size); });
}

// NOLINTBEGIN(bugprone-reserved-identifier)
VT_HOOK ssize_t __read_chk(int fd, void* buffer, size_t size, size_t room) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr && size != 0 && size <= room
             ? read_buffer(*fiber, fd, buffer, size)
             : VT_LIBC(__read_chk)(fd, buffer, size, room);
}

VT_HOOK ssize_t __recv_chk(int fd, void* buffer, size_t size, size_t room, int flags) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr && size <= room ? receive_from(*fiber, fd, {buffer, size}, flags)
                                          : VT_LIBC(__recv_chk)(fd, buffer, size, room, flags);
}

VT_HOOK ssize_t __recvfrom_chk(int fd, void* buffer, size_t size, size_t room, int flags,
                               sockaddr* address, socklen_t* address_size) {
  Fiber* fiber = parkable_fiber();
  return fiber != nullptr && size <= room
             ? receive_from(*fiber, fd, {buffer, size}, flags, address, address_size)
             : VT_LIBC(__recvfrom_chk)(fd, buffer, size, room, flags, address, address_size);
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace vt::detail::hooks
