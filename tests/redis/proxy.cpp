#include "redis/proxy.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "support/loopback.hpp"

namespace vt::test {

void Proxy::forward(int client) {
  const int server = connect_to(target_);
  std::array<pollfd, 2> ends{{{client, POLLIN, 0}, {server, POLLIN, 0}}};
  std::array<char, 16384> bytes{};
  while (server >= 0 && poll(ends.data(), ends.size(), -1) > 0) {
    const std::size_t from = ends[0].revents != 0 ? 0 : 1;
    const ssize_t size = recv(ends[from].fd, bytes.data(), bytes.size(), 0);
    if (size <= 0) {
      break;
    }
    if (!cut_) {
      send(ends[1 - from].fd, bytes.data(), static_cast<std::size_t>(size), MSG_NOSIGNAL);
    }
  }
  close(server);
}

}  // namespace vt::test
