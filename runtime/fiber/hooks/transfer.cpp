#include "hooks/transfer.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdint>
#include <span>

#include "hooks/descriptors.hpp"
#include "hooks/errno_result.hpp"
#include "hooks/libc.hpp"
#include "hooks/offload.hpp"

namespace vt::detail::hooks {
namespace {

using Parts = std::span<const iovec>;

constexpr std::size_t kAll = SIZE_MAX;

// Few programs ever set SO_RCVLOWAT, and the rest should not pay a system call a read to learn so.
constinit std::atomic<bool> low_water_marks_are_used{false};

std::size_t size_of(Parts parts) {
  std::size_t size = 0;
  for (const iovec& part : parts) {
    size += part.iov_len;
  }
  return size;
}

// The rest of the part that the first `done` bytes end in. Empty if they are all there is.
iovec piece_after(Parts parts, std::size_t done) {
  for (const iovec& part : parts) {
    if (done < part.iov_len) {
      return {static_cast<char*>(part.iov_base) + done, part.iov_len - done};
    }
    done -= part.iov_len;
  }
  return {};
}

msghdr message_of(Parts parts) {
  msghdr message{};
  message.msg_iov = const_cast<iovec*>(parts.data());
  message.msg_iovlen = parts.size();
  return message;
}

template <class Attempt>
ssize_t until_ready(BlockingCall& call, Attempt attempt) {
  for (;;) {
    const ssize_t result = attempt();
    if (result >= 0 || errno != EAGAIN) {
      return result;
    }
    if (const int error = call.wait(); error != 0) {
      return fail(error);
    }
  }
}

// Carries on from `done` bytes to `enough`, or the end, as a blocking call does. After an error or
// a timeout, what has been moved is still the result.
template <class AttemptPiece>
ssize_t until_complete(BlockingCall& call, Parts parts, ssize_t done, std::size_t enough,
                       AttemptPiece attempt) {
  while (done > 0 && static_cast<std::size_t>(done) < enough) {
    const iovec piece = piece_after(parts, static_cast<std::size_t>(done));
    if (piece.iov_len == 0 || !call.may_block()) {
      break;
    }
    const ssize_t more = until_ready(call, [&] { return attempt(piece); });
    if (more <= 0) {
      break;
    }
    done += more;
  }
  return done;
}

// How many bytes a blocking receive waits for, if the buffer has room for them.
std::size_t least_to_receive(int fd, int flags) {
  const bool all = (flags & MSG_WAITALL) != 0;
  if ((!all && !low_water_marks_are_used.load(std::memory_order_relaxed)) ||
      socket_option(fd, SO_TYPE) != SOCK_STREAM) {
    return 1;
  }
  return all ? kAll : static_cast<std::size_t>(socket_option(fd, SO_RCVLOWAT));
}

// Files are never "ready" or not: reading one takes as long as it takes.
bool can_be_polled(int fd) {
  struct stat status{};
  return fstat(fd, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode) &&
         !S_ISBLK(status.st_mode);
}

// Terminals, named pipes, and all pipes before Linux 6.4, refuse RWF_NOWAIT. They are asked whether
// they are ready. Another reader may then get there first, so the read is made where it can block.
ssize_t try_read(Fiber& fiber, BlockingCall& call, int fd, Parts parts) {
  const auto count = static_cast<int>(parts.size());
  const ssize_t result = preadv2(fd, parts.data(), count, -1, RWF_NOWAIT);
  if (result >= 0 || errno != EOPNOTSUPP) {
    return result;
  }
  const auto as_given = [&] { return VT_LIBC(readv)(fd, parts.data(), count); };
  if (!call.may_block()) {
    return as_given();
  }
  return call.is_ready() ? offload(fiber, as_given) : fail(EAGAIN);
}

// A write stays on this thread, since it may come from a signal handler.
ssize_t try_write(BlockingCall& call, int fd, Parts parts) {
  const auto count = static_cast<int>(parts.size());
  const ssize_t result = pwritev2(fd, parts.data(), count, -1, RWF_NOWAIT);
  if (result >= 0 || errno != EOPNOTSUPP) {
    return result;
  }
  if (!call.may_block()) {
    return VT_LIBC(writev)(fd, parts.data(), count);
  }
  if (!call.is_ready()) {
    return fail(EAGAIN);
  }
  // A pipe that is ready has room for PIPE_BUF bytes, and no promise of more.
  if (size_of(parts) <= PIPE_BUF) {
    return VT_LIBC(writev)(fd, parts.data(), count);
  }
  const iovec piece = piece_after(parts, 0);
  return VT_LIBC(write)(fd, piece.iov_base, std::min<std::size_t>(piece.iov_len, PIPE_BUF));
}

bool has_bytes(const iovec* parts, int count) {
  return parts != nullptr && count > 0 && count <= IOV_MAX &&
         size_of({parts, static_cast<std::size_t>(count)}) != 0;
}

}  // namespace

ssize_t receive_message(Fiber& fiber, int fd, msghdr& message, int flags) {
  const auto as_given = [&] { return VT_LIBC(recvmsg)(fd, &message, flags); };
  if ((flags & (MSG_DONTWAIT | MSG_OOB | MSG_ERRQUEUE)) != 0) {
    return as_given();
  }
  return keeping_errno([&] {
    const std::size_t least = least_to_receive(fd, flags);
    // Readiness cannot say that there is more to peek at than there was.
    if ((flags & MSG_PEEK) != 0 && least > 1) {
      return offload(fiber, as_given);
    }
    BlockingCall call(fiber, fd, POLLIN);
    const ssize_t done =
        until_ready(call, [&] { return VT_LIBC(recvmsg)(fd, &message, flags | MSG_DONTWAIT); });
    return until_complete(
        call, {message.msg_iov, message.msg_iovlen}, done, least, [&](iovec piece) {
          return VT_LIBC(recv)(fd, piece.iov_base, piece.iov_len, flags | MSG_DONTWAIT);
        });
  });
}

ssize_t send_message(Fiber& fiber, int fd, const msghdr& message, int flags) {
  if ((flags & MSG_DONTWAIT) != 0) {
    return VT_LIBC(sendmsg)(fd, &message, flags);
  }
  // This one connects too, and a try that did not wait would fail with EINPROGRESS.
  if ((flags & MSG_FASTOPEN) != 0 && BlockingCall(fiber, fd, POLLOUT).may_block()) {
    return offload(fiber, [&] { return VT_LIBC(sendmsg)(fd, &message, flags); });
  }
  return keeping_errno([&] {
    BlockingCall call(fiber, fd, POLLOUT);
    const ssize_t done =
        until_ready(call, [&] { return VT_LIBC(sendmsg)(fd, &message, flags | MSG_DONTWAIT); });
    if (done <= 0) {
      return done;
    }
    // A send that has made progress returns its count, and raises no SIGPIPE.
    return until_complete(call, {message.msg_iov, message.msg_iovlen}, done, kAll,
                          [&](iovec piece) {
                            return VT_LIBC(send)(fd, piece.iov_base, piece.iov_len,
                                                 flags | MSG_DONTWAIT | MSG_NOSIGNAL);
                          });
  });
}

// Most descriptors that block are sockets, so each is first tried as one.
ssize_t read_parts(Fiber& fiber, int fd, const iovec* parts, int count) {
  if (!has_bytes(parts, count)) {
    return VT_LIBC(readv)(fd, parts, count);
  }
  return keeping_errno([&] {
    const Parts all(parts, static_cast<std::size_t>(count));
    msghdr message = message_of(all);
    const ssize_t result = receive_message(fiber, fd, message, 0);
    if (result >= 0 || errno != ENOTSOCK) {
      return result;
    }
    if (!can_be_polled(fd)) {
      return VT_LIBC(readv)(fd, parts, count);
    }
    BlockingCall call(fiber, fd, POLLIN);
    return until_ready(call, [&] { return try_read(fiber, call, fd, all); });
  });
}

ssize_t write_parts(Fiber& fiber, int fd, const iovec* parts, int count) {
  if (!has_bytes(parts, count)) {
    return VT_LIBC(writev)(fd, parts, count);
  }
  return keeping_errno([&] {
    const Parts all(parts, static_cast<std::size_t>(count));
    const ssize_t result = send_message(fiber, fd, message_of(all), 0);
    if (result >= 0 || errno != ENOTSOCK) {
      return result;
    }
    if (!can_be_polled(fd)) {
      return VT_LIBC(writev)(fd, parts, count);
    }
    BlockingCall call(fiber, fd, POLLOUT);
    const ssize_t done = until_ready(call, [&] { return try_write(call, fd, all); });
    return until_complete(call, all, done, kAll,
                          [&](iovec piece) { return try_write(call, fd, {&piece, 1}); });
  });
}

VT_HOOK int setsockopt(int fd, int level, int option, const void* value, socklen_t size) noexcept {
  if (level == SOL_SOCKET && option == SO_RCVLOWAT) {
    low_water_marks_are_used.store(true, std::memory_order_relaxed);
  }
  return VT_LIBC(setsockopt)(fd, level, option, value, size);
}

}  // namespace vt::detail::hooks
