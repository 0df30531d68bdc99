#include "hooks/descriptors.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <forward_list>
#include <memory_resource>

#include "carrier.hpp"
#include "crew.hpp"
#include "hooks/closing.hpp"
#include "hooks/libc.hpp"
#include "hooks/parking_lot.hpp"

namespace vt::detail::hooks {
namespace {

constexpr std::uint32_t kReadable = POLLIN | POLLRDNORM;
constexpr std::uint32_t kWritable = POLLOUT | POLLWRNORM;
constexpr std::uint32_t kRare = POLLPRI | POLLRDBAND | POLLWRBAND | POLLRDHUP;

// A wake or two in vain is usual: somebody else got there first.
constexpr unsigned kUsuallyInVain = 2;

// For a descriptor that epoll will not watch.
constexpr std::chrono::milliseconds kBetweenLooks(10);

// One descriptor, watched for a close and, if there is a reactor, for one kind of event.
class Watch {
 public:
  Watch(Reactor* reactor, int fd, std::uint32_t events, Signal& signal)
      : interest_{.fd = fd, .events = events, .signal = &signal},
        closing_(key_of_descriptor(fd), signal),
        reactor_(reactor != nullptr && reactor->add(interest_) ? reactor : nullptr) {}
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

  ~Watch() {
    if (in_reactor()) {
      reactor_->remove(interest_);
    }
  }

  bool in_reactor() const { return reactor_ != nullptr; }
  bool was_closed() { return closing_.leave(); }

 private:
  Reactor::Interest interest_;
  Parking closing_;
  Reactor* reactor_;
};

// As Waits::for_any. Without a reactor, readiness does not end the wait.
bool watch_all(Fiber& fiber, Reactor* reactor, std::span<const pollfd> descriptors,
               Deadline deadline) {
  Signal signal(fiber);
  std::array<std::byte, 4 * sizeof(Watch)> few;
  std::pmr::monotonic_buffer_resource memory(few.data(), few.size(),
                                             std::pmr::new_delete_resource());
  std::pmr::forward_list<Watch> watches(&memory);
  bool must_poll = false;
  const auto watch = [&](int fd, std::uint32_t events) {
    try {
      must_poll |= !watches.emplace_front(reactor, fd, events, signal).in_reactor();
    } catch (const std::bad_alloc&) {
      must_poll = true;
    }
  };
  for (const pollfd& wanted : descriptors) {
    const auto events = static_cast<std::uint32_t>(static_cast<unsigned short>(wanted.events));
    if (wanted.fd < 0) {
      continue;
    }
    expect_waiter(fiber.carrier.crew().process(), wanted.fd);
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
  signal.wait(must_poll ? std::min(deadline, Clock::now() + kBetweenLooks) : deadline);
  return std::ranges::none_of(watches, &Watch::was_closed);
}

}  // namespace

int socket_option(int fd, int option) {
  int value = 0;
  socklen_t size = sizeof value;
  getsockopt(fd, SOL_SOCKET, option, &value, &size);
  return value;
}

bool Waits::for_any(std::span<pollfd> descriptors, Deadline deadline) {
  if (in_vain_++ >= kUsuallyInVain && VT_LIBC(poll)(descriptors.data(), descriptors.size(), 0) > 0)
      [[unlikely]] {
    return watch_all(fiber_, nullptr, descriptors, backoff_.next(deadline));
  }
  backoff_ = {};
  return watch_all(fiber_, &fiber_.carrier.reactor(), descriptors, deadline);
}

bool BlockingCall::may_block() {
  known_to_block_ = known_to_block_ || (fcntl(fd(), F_GETFL) & O_NONBLOCK) == 0;
  return known_to_block_;
}

int BlockingCall::state(short others) const {
  pollfd probe{fd(), static_cast<short>(events() | others), 0};
  VT_LIBC(poll)(&probe, 1, 0);
  return probe.revents;
}

Deadline BlockingCall::deadline() {
  if (deadline_ == Deadline()) {
    timeval timeout{};
    socklen_t size = sizeof timeout;
    getsockopt(fd(), SOL_SOCKET, events() == POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO, &timeout, &size);
    const timespec time{timeout.tv_sec, timeout.tv_usec * 1000};
    deadline_ = deadline_in(timerisset(&timeout) ? &time : nullptr);
  }
  return deadline_;
}

int BlockingCall::wait() {
  if (!may_block() || has_passed(deadline())) {
    return EAGAIN;
  }
  return waits_.for_any({&wanted_, 1}, deadline()) ? 0 : EBADF;
}

int BlockingCall::wait_until_ready() {
  return repeat([this] { return is_ready() ? 0 : fail(EAGAIN); }) == 0 ? 0 : errno;
}

}  // namespace vt::detail::hooks
