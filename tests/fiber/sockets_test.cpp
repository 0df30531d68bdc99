// The less travelled paragraphs of the man pages on sockets, against libc as in io_test.cpp.
#include <linux/net_tstamp.h>
#include <netdb.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>

#include "fiber/stage.hpp"
#include "support/eventually.hpp"

namespace vt::test {
namespace {

void set_option(int fd, int option, int value) {
  EXPECT_EQ(setsockopt(fd, SOL_SOCKET, option, &value, sizeof value), 0);
}

// The address that a socket is bound to. A Unix socket is first given one.
struct Place {
  explicit Place(int fd) {
    const sa_family_t any_name = AF_UNIX;
    const int bound = bind(fd, reinterpret_cast<const sockaddr*>(&any_name), sizeof any_name);
    getsockname(fd, address(), &size);
    EXPECT_EQ(bound == 0, storage.ss_family == AF_UNIX);
  }
  sockaddr* address() { return reinterpret_cast<sockaddr*>(&storage); }

  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
};

void await_queued(int fd, int bytes) {
  int queued = 0;
  EXPECT_TRUE(eventually([&] { return ioctl(fd, FIONREAD, &queued) == 0 && queued == bytes; }));
}

void reset(Stage& stage, int fd) {
  const linger abort{1, 0};
  setsockopt(fd, SOL_SOCKET, SO_LINGER, &abort, sizeof abort);
  stage.close_now(fd);
}

// A buffer with room for one passed descriptor.
struct Envelope {
  explicit Envelope(std::size_t size) : part{data.data(), size} {
    message.msg_iov = &part;
    message.msg_iovlen = 1;
    message.msg_control = control.data();
    message.msg_controllen = control.size();
  }
  cmsghdr& header() { return *reinterpret_cast<cmsghdr*>(control.data()); }

  std::array<char, 64> data{};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  iovec part;
  msghdr message{};
};

TEST(Sockets, AReadWaitsForTheLowWaterMark) {
  expect_as_libc([](Stage& stage) {
    const auto ends = stage.sockets();
    set_option(ends[0], SO_RCVLOWAT, 8);
    std::array<char, 64> data{};
    writer(ends[1])();
    stage.together([&] { NOTE(read(ends[0], data.data(), data.size())); }, writer(ends[1]));
    writer(ends[1])();
    NOTE(read(ends[0], data.data(), 5));
  });
}

// The feared bug: the call that is cut short swallows the error, and the next sees a clean end.
TEST(Sockets, AResetAfterSomeBytesIsReportedByTheNextCall) {
  expect_as_libc([](Stage& stage) {
    std::string data(32 << 20, 'x');
    auto ends = stage.tcp();
    writer(ends[1])();
    await_queued(ends[0], 5);
    stage.together([&] { NOTE(recv(ends[0], data.data(), 100, MSG_WAITALL)); },
                   [&] { reset(stage, ends[1]); });
    NOTE(read(ends[0], data.data(), 1));

    ends = stage.tcp();
    stage.together([&] { NOTE(send(ends[0], data.data(), data.size(), 0) > 0); },
                   [&] {
                     read_exactly(ends[1], 1);
                     reset(stage, ends[1]);
                   });
    NOTE(send(ends[0], data.data(), 1, MSG_NOSIGNAL));
  });
}

TEST(Sockets, WaitAllKeepsPassedDescriptorsAndStopsAtThemOrTheUrgentMark) {
  expect_as_libc([](Stage& stage) {
    auto ends = stage.sockets();
    writer(ends[1])();
    Envelope received(64);
    stage.together([&] { NOTE(recvmsg(ends[0], &received.message, MSG_WAITALL)); },
                   [&] {
                     Envelope sent(3);
                     sent.header() = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
                     std::memcpy(CMSG_DATA(&sent.header()), &ends[1], sizeof(int));
                     sendmsg(ends[1], &sent.message, 0);
                     shutdown(ends[1], SHUT_WR);
                   });
    NOTE(received.message.msg_controllen);
    int passed = -1;
    std::memcpy(&passed, CMSG_DATA(&received.header()), sizeof passed);
    NOTE(passed > 0 && close(passed) == 0);

    ends = stage.tcp();
    NOTE(recv(ends[0], received.data.data(), 1, MSG_OOB));
    NOTE(send(ends[1], "hello!", 6, MSG_OOB));
    NOTE(recv(ends[0], received.data.data(), 64, MSG_WAITALL));
    NOTE(recv(ends[0], received.data.data(), 1, MSG_OOB));
  });
}

TEST(Sockets, APeekCanWaitForAll) {
  expect_as_libc([](Stage& stage) {
    std::array<char, 10> data{};
    for (const auto& ends : {stage.sockets(), stage.tcp()}) {
      set_timeout(ends[0], SO_RCVTIMEO);
      NOTE(recv(ends[0], data.data(), data.size(), MSG_PEEK | MSG_WAITALL));
      writer(ends[1])();
      await_queued(ends[0], 5);
      NOTE(recv(ends[0], data.data(), data.size(), MSG_PEEK | MSG_WAITALL));
    }
    const auto ends = stage.tcp();
    writer(ends[1])();
    const auto peek = [&](std::size_t size) {
      std::string all(size, '\0');
      NOTE(recv(ends[0], all.data(), size, MSG_PEEK | MSG_WAITALL));
    };
    stage.together([&] { peek(10); }, writer(ends[1]));
    stage.together([&] { peek(20); }, [&] { shutdown(ends[1], SHUT_WR); });
  });
}

TEST(Sockets, ReadinessThatIsOfNoUseDoesNotMakeAWaitSpin) {
  expect_as_libc([](Stage& stage) {
    const auto ends = stage.tcp();
    set_option(ends[0], SO_TIMESTAMPING, SOF_TIMESTAMPING_TX_SCHED | SOF_TIMESTAMPING_SOFTWARE);
    writer(ends[0])();  // Its time stamp goes in the error queue.
    set_timeout(ends[0], SO_RCVTIMEO, kIdleMicroseconds);
    char byte = 0;
    NOTE(is_idle_during([&] { NOTE(read(ends[0], &byte, 1)); }));

    const int full = stage.keep(socket(AF_UNIX, SOCK_DGRAM, 0));
    Place place(full);
    int sender = -1;
    do {
      sender = stage.keep(socket(AF_UNIX, SOCK_DGRAM, 0));
    } while (sendto(sender, &byte, 1, MSG_DONTWAIT, place.address(), place.size) == 1 &&
             sendto(sender, &byte, 1, MSG_DONTWAIT, place.address(), place.size) == 1);
    set_timeout(sender, SO_SNDTIMEO, kIdleMicroseconds);
    NOTE(is_idle_during([&] { NOTE(sendto(sender, &byte, 1, 0, place.address(), place.size)); }));
    set_timeout(sender, SO_SNDTIMEO, 0);
    NOTE(connect(sender, place.address(), place.size));
    stage.together([&] { NOTE(write(sender, &byte, 0)); }, [&] { read_exactly(full, 1); });
  });
}

TEST(Sockets, OddArgumentsGetTheKernelsAnswer) {
  expect_as_libc([](Stage& stage) {
    const auto ends = stage.sockets(SOCK_DGRAM);
    Place place(ends[0]);
    std::string data(1 << 20, 'x');
    NOTE(sendto(ends[1], "hello", 5, 0, place.address(), 1000));
    NOTE(send(ends[1], data.data(), data.size(), 0));
    writer(ends[1])();
    NOTE(recv(ends[0], data.data(), 2, MSG_TRUNC));
    stage.together([&] { NOTE(recv(ends[0], data.data(), 0, 0)); }, writer(ends[1]));
    stage.together([&] { NOTE(recv(ends[0], data.data(), 9, MSG_ERRQUEUE)); }, writer(ends[1]));
    mmsghdr batch{};
    NOTE(recvmmsg(stage.tcp()[0], &batch, 1, MSG_ERRQUEUE, nullptr));
    timespec bad{0, -1};
    NOTE(recvmmsg(ends[0], &batch, 1, 0, &bad));
  });
}

TEST(Sockets, ABatchWaitsForAllUnlessToldOtherwise) {
  expect_as_libc([](Stage& stage) {
    const auto ends = stage.sockets(SOCK_DGRAM);
    Envelope room(2);
    room.message.msg_controllen = 0;
    std::array<mmsghdr, 3> batch{{{room.message, 0}, {room.message, 0}, {room.message, 0}}};
    NOTE(sendmmsg(ends[1], batch.data(), 2, 0));
    stage.together([&] { NOTE(recvmmsg(ends[0], batch.data(), 3, 0, nullptr)); }, writer(ends[1]));
    NOTE(batch[2].msg_len * 256 + batch[2].msg_hdr.msg_flags);
    NOTE(sendmmsg(ends[1], batch.data(), 3, 0));
    timespec none{};
    NOTE(recvmmsg(ends[0], batch.data(), 3, 0, &none));
    NOTE(recvmmsg(ends[0], batch.data(), 3, MSG_WAITFORONE, nullptr));
    set_timeout(ends[0], SO_RCVTIMEO);
    writer(ends[1])();
    NOTE(recvmmsg(ends[0], batch.data(), 3, 0, nullptr));
    NOTE(recvmmsg(ends[0], batch.data(), 3, 0, nullptr));
  });
}

TEST(Sockets, SendfileMovesTheRightOffset) {
  expect_as_libc([](Stage& stage) {
    const Scratch scratch;
    const std::string path = scratch.write("file", "0123456789");
    const int file = stage.keep(open(path.c_str(), O_RDONLY));
    for (const auto& ends : {stage.sockets(), stage.pipe()}) {
      off_t offset = 7;
      NOTE(sendfile(ends[1], file, &offset, 100));
      NOTE(sendfile(ends[1], file, &offset, 100));
      NOTE(sendfile(ends[1], file, nullptr, 2));
      NOTE(offset * 100 + lseek(file, 0, SEEK_CUR));
      stage.record.push_back(read_exactly(ends[0], 5));
      NOTE(sendfile(ends[1], stage.keep(open(path.c_str(), O_WRONLY)), nullptr, 1));
      NOTE(sendfile(ends[1], ends[0], &offset, 1));
      offset = -1;
      NOTE(sendfile(ends[1], file, &offset, 1));
    }
  });
}

// The feared bug: each takes one of the few helper threads, and keeps it.
TEST(Sockets, PeersThatDoNotReadHoldUpNoNameLookup) {
  constexpr int kPeers = 40;
  const Scratch scratch;
  const std::string text(500'000, 'x');
  Scheduler scheduler({.carriers = 1});
  Stage stage(&scheduler);
  const int file = stage.keep(open(scratch.write("file", text).c_str(), O_RDONLY));
  scheduler.run([&] {
    std::vector<int> peers;
    for (int peer = 0; peer < kPeers; ++peer) {
      const auto ends = stage.sockets();
      peers.push_back(ends[0]);
      spawn([&, fd = ends[1]] {
        off_t offset = 0;
        EXPECT_EQ(sendfile(fd, file, &offset, text.size()), text.size());
      });
    }
    yield();
    addrinfo* found = nullptr;
    EXPECT_EQ(getaddrinfo("localhost", nullptr, nullptr, &found), 0);
    freeaddrinfo(found);
    for (const int peer : peers) {
      EXPECT_TRUE(read_exactly(peer, text.size()) == text);
    }
  });
}

TEST(Sockets, ConnectsWaitForABacklogOrAFastOpen) {
  expect_as_libc([](Stage& stage) {
    const auto make = [&](int domain) { return stage.keep(socket(domain, SOCK_STREAM, 0)); };
    int listener = make(AF_UNIX);
    Place place(listener);
    listen(listener, 0);
    NOTE(accept4(listener, nullptr, nullptr, -1));
    NOTE(connect(make(AF_UNIX), place.address(), place.size));
    const int client = make(AF_UNIX);
    set_timeout(client, SO_SNDTIMEO);
    NOTE(connect(client, place.address(), place.size));
    set_timeout(client, SO_SNDTIMEO, 0);
    stage.together([&] { NOTE(connect(client, place.address(), place.size)); },
                   [&] { close(accept(listener, nullptr, nullptr)); });

    int port = 0;
    listener = stage.keep(bind_free_port(port));
    place = Place(listener);
    NOTE(sendto(make(AF_INET), "hello", 5, MSG_FASTOPEN, place.address(), place.size));
    listen(listener, 0);
    NOTE(sendto(make(AF_INET), "hello", 5, MSG_FASTOPEN, place.address(), place.size));
    pollfd queued{listener, POLLIN, 0};
    poll(&queued, 1, 10'000);  // It times out only where Fast Open is switched off.
    const int unanswered = make(AF_INET);
    set_timeout(unanswered, SO_SNDTIMEO);
    NOTE(sendto(unanswered, "hello", 5, MSG_FASTOPEN, place.address(), place.size));
    NOTE(connect(unanswered, place.address(), place.size));
  });
}

}  // namespace
}  // namespace vt::test
