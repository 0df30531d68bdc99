// A blocking read or write that takes several attempts.
#pragma once

#include <sys/socket.h>
#include <sys/uio.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "hooks/descriptors.hpp"

namespace vt::detail::hooks {

using Parts = std::span<const iovec>;

inline constexpr std::size_t kAll = SIZE_MAX;

inline std::size_t size_of(Parts parts) {
  std::size_t size = 0;
  for (const iovec& part : parts) {
    size += part.iov_len;
  }
  return size;
}

inline msghdr message_of(Parts parts) {
  msghdr message{};
  message.msg_iov = const_cast<iovec*>(parts.data());
  message.msg_iovlen = parts.size();
  return message;
}

// What to move after the first `done` bytes, if anything. The rest of a part goes in `piece`.
inline Parts parts_after(Parts parts, std::size_t done, iovec& piece) {
  while (!parts.empty() && done >= parts.front().iov_len) {
    done -= parts.front().iov_len;
    parts = parts.subspan(1);
  }
  if (parts.empty() || done == 0) {
    return parts;
  }
  piece = {static_cast<char*>(parts.front().iov_base) + done, parts.front().iov_len - done};
  return {&piece, 1};
}

// Carries on from `done` bytes to `enough`, or the end, as a blocking call does. `attempt` takes
// what is left, and returns 0 to stop. After an error or a timeout, what has been moved is still
// the result.
template <class Attempt>
ssize_t carry_on(BlockingCall& call, Parts parts, ssize_t done, std::size_t enough,
                 Attempt attempt) {
  while (done > 0 && static_cast<std::size_t>(done) < enough) {
    iovec piece{};
    const Parts rest = parts_after(parts, static_cast<std::size_t>(done), piece);
    if (rest.empty() || !call.may_block()) {
      break;
    }
    const ssize_t more = call.repeat([&]() -> ssize_t { return attempt(rest); });
    if (more <= 0) {
      break;
    }
    done += more;
  }
  return done;
}

}  // namespace vt::detail::hooks
