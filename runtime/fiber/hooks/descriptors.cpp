#include "hooks/descriptors.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <forward_list>
#include <memory_resource>

#include "carrier.hpp"
#include "crew.hpp"
#include "hooks/libc.hpp"
#include "hooks/parking_lot.hpp"
#include "hooks/time.hpp"

namespace vt::detail::hooks {
namespace {

constexpr std::uint32_t kReadable = POLLIN | POLLRDNORM;
constexpr std::uint32_t kWritable = POLLOUT | POLLWRNORM;
constexpr std::uint32_t kRare = POLLPRI | POLLRDBAND | POLLWRBAND | POLLRDHUP;

// The process whose fibers wait. A child of vfork shares its memory, but not its descriptors.
constinit std::atomic<pid_t> waiting_process{0};

// One kind of event on one descriptor, watched in the reactor, and for a close.
class Watch {
 public:
  Watch(Reactor& reactor, int fd, std::uint32_t events, Signal& signal)
      : reactor_(reactor),
        interest_{.fd = fd, .events = events, .signal = &signal},
        closing_(key_of_descriptor(fd), signal),
        in_reactor_(reactor.add(interest_)) {}
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

  ~Watch() {
    if (in_reactor_) {
      reactor_.remove(interest_);
    }
  }

  bool in_reactor() const { return in_reactor_; }
  bool was_closed() { return closing_.leave(); }

 private:
  Reactor& reactor_;
  Reactor::Interest interest_;
  Parking closing_;
  bool in_reactor_;
};

}  // namespace

bool wait_for_any(Fiber& fiber, std::span<const pollfd> descriptors, Deadline deadline) {
  if (waiting_process.load(std::memory_order_relaxed) != fiber.carrier.crew().process()) {
    waiting_process = fiber.carrier.crew().process();
  }
  Signal signal(fiber);
  std::array<std::byte, 4 * sizeof(Watch)> few;
  std::pmr::monotonic_buffer_resource memory(few.data(), few.size(),
                                             std::pmr::new_delete_resource());
  std::pmr::forward_list<Watch> watches(&memory);
  bool must_poll = false;
  const auto watch = [&](int fd, std::uint32_t events) {
    try {
      must_poll |= !watches.emplace_front(fiber.carrier.reactor(), fd, events, signal).in_reactor();
    } catch (const std::bad_alloc&) {
      must_poll = true;
    }
  };
  for (const pollfd& wanted : descriptors) {
    const auto events = static_cast<std::uint32_t>(static_cast<unsigned short>(wanted.events));
    if (wanted.fd < 0) {
      continue;
    }
    if ((events & kReadable) != 0) {
      watch(wanted.fd, EPOLLIN);
    }
    if ((events & kWritable) != 0) {
      watch(wanted.fd, EPOLLOUT);
    }
    if ((events & kRare) != 0 || (events & (kReadable | kWritable)) == 0) {
      watch(wanted.fd, events & kRare);
    }
  }

  constexpr std::chrono::milliseconds kLook(10);
  signal.wait(must_poll ? std::min(deadline, Clock::now() + kLook) : deadline);
  return std::ranges::none_of(watches, &Watch::was_closed);
}

int socket_option(int fd, int option) {
  int value = 0;
  socklen_t size = sizeof value;
  getsockopt(fd, SOL_SOCKET, option, &value, &size);
  return value;
}

bool BlockingCall::may_block() {
  known_to_block_ = known_to_block_ || (fcntl(wanted_.fd, F_GETFL) & O_NONBLOCK) == 0;
  return known_to_block_;
}

bool BlockingCall::is_ready() const {
  pollfd probe = wanted_;
  return VT_LIBC(poll)(&probe, 1, 0) > 0;
}

Deadline BlockingCall::deadline() {
  if (deadline_ == Deadline()) {
    timeval timeout{};
    socklen_t size = sizeof timeout;
    const int option = wanted_.events == POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO;
    getsockopt(wanted_.fd, SOL_SOCKET, option, &timeout, &size);
    const timespec time{timeout.tv_sec, timeout.tv_usec * 1000};
    deadline_ = deadline_in(timerisset(&timeout) ? &time : nullptr);
  }
  return deadline_;
}

int BlockingCall::wait() {
  if (!may_block() || has_passed(deadline())) {
    return EAGAIN;
  }
  return wait_for_any(fiber_, {&wanted_, 1}, deadline()) ? 0 : EBADF;
}

// epoll forgets a closed descriptor in silence, so its waiters are told here: before the number can
// be reused, and again after, for any that came in between.
VT_HOOK int close(int fd) {
  const Key key = key_of_descriptor(fd);
  const auto tell_waiters = [key](Wake how) {
    if (may_have_parked(key) && waiting_process == getpid()) {
      unpark(key, kEveryone, how);
    }
  };
  tell_waiters(Wake::kClosed);
  const int result = VT_LIBC(close)(fd);
  tell_waiters(Wake::kFromSignalHandler);
  return result;
}

}  // namespace vt::detail::hooks
