#include "support/tcp_server.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "support/loopback.hpp"

namespace vt::test {

TcpServer::TcpServer(std::function<void(int)> serve) : serve_(std::move(serve)) {
  listener_ = bind_free_port(port_);
  if (listen(listener_, SOMAXCONN) != 0) {
    throw std::system_error(errno, std::generic_category(), "listen");
  }
  acceptor_ = std::thread([this] { accept_all(); });
}

TcpServer::~TcpServer() {
  shutdown(listener_, SHUT_RDWR);
  acceptor_.join();
  close(listener_);
  {
    const std::lock_guard lock(mutex_);
    for (const int fd : open_) {
      shutdown(fd, SHUT_RDWR);
    }
  }
  for (std::thread& server : servers_) {
    server.join();
  }
}

void TcpServer::accept_all() {
  for (int fd = 0; (fd = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
    const std::lock_guard lock(mutex_);
    open_.insert(fd);
    servers_.emplace_back([this, fd] {
      serve_(fd);
      const std::lock_guard relock(mutex_);
      open_.erase(fd);
      close(fd);
    });
  }
}

}  // namespace vt::test
