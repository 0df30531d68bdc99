// The less travelled paragraphs of the man pages, against libc as in io_test.cpp.
#include <linux/futex.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <atomic>
#include <csignal>

#include "fiber/stage.hpp"
#include "support/loopback.hpp"

namespace vt::test {
namespace {

TEST(FinePrint, AReadWaitsForTheLowWaterMark) {
  expect_as_libc([](Stage& stage) {
    const auto ends = stage.sockets();
    const int mark = 8;
    NOTE(setsockopt(ends[0], SOL_SOCKET, SO_RCVLOWAT, &mark, sizeof mark));
    std::array<char, 64> data{};
    writer(ends[1])();
    stage.together([&] { NOTE(read(ends[0], data.data(), data.size())); }, writer(ends[1]));
    writer(ends[1])();
    NOTE(read(ends[0], data.data(), 5));
  });
}

TEST(FinePrint, AFastOpenConnectsAndBadRequestsDoNotWait) {
  expect_as_libc([](Stage& stage) {
    int port = 0;
    const int listener = stage.keep(bind_free_port(port));
    listen(listener, 1);
    NOTE(accept4(listener, nullptr, nullptr, -1));
    sockaddr_in place{};
    socklen_t size = sizeof place;
    auto* address = reinterpret_cast<sockaddr*>(&place);
    getsockname(listener, address, &size);
    const int client = stage.keep(socket(AF_INET, SOCK_STREAM, 0));
    NOTE(sendto(client, "hello", 5, MSG_FASTOPEN, address, size));
    mmsghdr batch{};
    NOTE(recvmmsg(client, &batch, 1, MSG_ERRQUEUE, nullptr));
    std::array<int, 2> words{};
    NOTE(syscall(SYS_futex, reinterpret_cast<char*>(words.data()) + 1, FUTEX_WAIT, 0, nullptr));
  });
}

TEST(FinePrint, SelectReadsNoFurtherThanTheKernelWould) {
  expect_as_libc([](Stage& stage) {
    constexpr std::size_t kPage = 4096;
    auto* pages = static_cast<char*>(
        mmap(nullptr, 2 * kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(pages + kPage, kPage, PROT_NONE);
    auto* set = reinterpret_cast<fd_set*>(pages);
    const auto ends = stage.sockets();
    FD_SET(ends[0], set);
    stage.together([&] { NOTE(select(1 << 20, set, nullptr, nullptr, nullptr)); }, writer(ends[1]));
    munmap(pages, 2 * kPage);
  });
}

TEST(FinePrint, ASignalThatTheMaskLetsInEndsTheWait) {
  expect_as_libc([](Stage& stage) {
    const auto earlier = std::signal(SIGUSR1, [](int) {});
    sigset_t blocked;
    sigset_t open;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &blocked, &open);
    const auto interrupt = [waiter = pthread_self()] { pthread_kill(waiter, SIGUSR1); };
    const int epoll = stage.keep(epoll_create1(0));
    epoll_event event{};
    stage.together([&] { NOTE(ppoll(nullptr, 0, nullptr, &open)); }, interrupt);
    stage.together([&] { NOTE(pselect(0, nullptr, nullptr, nullptr, nullptr, &open)); }, interrupt);
    stage.together([&] { NOTE(epoll_pwait(epoll, &event, 1, -1, &open)); }, interrupt);
    pthread_sigmask(SIG_SETMASK, &open, nullptr);
    std::signal(SIGUSR1, earlier);
  });
}

TEST(FinePrint, LocksRefuseAStrangersUnlockAndAnUnknownClock) {
  expect_as_libc([](Stage& stage) {
    pthread_mutex_t mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    NOTE(pthread_mutex_lock(&mutex));
    stage.together([] {}, [&] { NOTE(pthread_mutex_unlock(&mutex)); });
    NOTE(pthread_mutex_unlock(&mutex));
    pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
    const timespec time{};
    NOTE(pthread_rwlock_clockrdlock(&lock, CLOCK_PROCESS_CPUTIME_ID, &time));
    NOTE(pthread_rwlock_clockwrlock(&lock, CLOCK_PROCESS_CPUTIME_ID, &time));
  });
}

TEST(FinePrint, AWakeOperationReachesTheSecondWord) {
  expect_as_libc([](Stage& stage) {
    int first = 0;
    std::atomic<int> second{0};
    stage.together(
        [&] {
          while (second == 0) {
            syscall(SYS_futex, &second, FUTEX_WAIT_PRIVATE, 0, nullptr);
          }
        },
        [&] {
          syscall(SYS_futex, &first, FUTEX_WAKE_OP_PRIVATE, 1, 1, &second,
                  FUTEX_OP(FUTEX_OP_SET, 1, FUTEX_OP_CMP_EQ, 0));
        });
    NOTE(second.load());
  });
}

}  // namespace
}  // namespace vt::test
