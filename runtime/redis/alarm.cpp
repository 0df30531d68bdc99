#include "alarm.hpp"

#include <linux/aio_abi.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>

namespace vt::redis {
namespace {

// The tail of a ring is a small index, so it is never either of these.
constexpr unsigned kNeverQuiet = ~0U;
constexpr unsigned kRinging = ~1U;

}  // namespace

// What an aio_context_t points at: `struct aio_ring` in Linux's fs/aio.c, which libaio reads too.
struct Alarm::Ring {
  static constexpr unsigned kMagic = 0xa10a10a1;

  unsigned id;
  unsigned size;
  unsigned head;
  unsigned tail;
  unsigned magic;
  unsigned compatible_features;
  unsigned incompatible_features;
};

BootTime boot_time() noexcept {
  timespec now{};
  clock_gettime(CLOCK_BOOTTIME, &now);
  return std::chrono::seconds(now.tv_sec) + BootTime(now.tv_nsec);
}

Alarm::Alarm() : timer_(timerfd_create(CLOCK_BOOTTIME, TFD_CLOEXEC)), quiet_(kNeverQuiet) {
  Ring* ring = nullptr;
  if (timer_ >= 0 && syscall(SYS_io_setup, 1, &ring) == 0 && ring->magic == Ring::kMagic &&
      ring->incompatible_features == 0) {
    ring_ = ring;
  }
}

const unsigned* Alarm::word() const noexcept {
  return ring_ != nullptr ? &ring_->tail : &kRinging;
}

unsigned Alarm::set(BootTime time) noexcept {
  const itimerspec setting{.it_interval = {},
                           .it_value = {.tv_sec = time.count() / 1'000'000'000,
                                        .tv_nsec = time.count() % 1'000'000'000}};
  if (ring_ == nullptr || timerfd_settime(timer_, TFD_TIMER_ABSTIME, &setting, nullptr) != 0) {
    return kNeverQuiet;
  }
  // A poll stays pending until the timer fires, however often the timer is put off.
  if (const unsigned tail = __atomic_load_n(&ring_->tail, __ATOMIC_ACQUIRE); tail != quiet_) {
    quiet_ = watch_timer() ? tail : kNeverQuiet;
  }
  return quiet_;
}

bool Alarm::watch_timer() noexcept {
  io_event finished{};
  timespec no_wait{};
  syscall(SYS_io_getevents, ring_, 0L, 1L, &finished, &no_wait);

  iocb poll{};
  poll.aio_lio_opcode = IOCB_CMD_POLL;
  poll.aio_fildes = static_cast<std::uint32_t>(timer_);
  poll.aio_buf = POLLIN;
  iocb* request = &poll;
  return syscall(SYS_io_submit, ring_, 1L, &request) == 1;
}

void Alarm::disown() noexcept {
  if (ring_ != nullptr && mmap(ring_, sizeof(Ring), PROT_READ | PROT_WRITE,
                               MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {
    ring_->tail = kRinging;
  }
}

}  // namespace vt::redis
